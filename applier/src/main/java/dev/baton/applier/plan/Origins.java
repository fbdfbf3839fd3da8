package dev.baton.applier.plan;

import dev.baton.applier.binlog.Event;
import dev.baton.applier.error.StopException;
import dev.baton.applier.plan.SourceSessions.Claim;
import java.util.HashSet;
import java.util.Set;

/** Works out on which server each transaction was first made, from the markers of other batons. */
public final class Origins {
    private final String source;
    private final String target;
    private final boolean preservesGtids;
    private Set<Claim> claims;
    private String origin;
    private boolean marked;

    public Origins(String source, String target, boolean preservesGtids, Set<Claim> claims) {
        this.source = source;
        this.target = target;
        this.preservesGtids = preservesGtids;
        this.claims = claims;
        origin = source;
    }

    public static StopException nativeRing() {
        return new StopException(
                "Changes come back around a ring that has a native replica in it, and would be applied again and again.",
                "Run every baton in the ring with --preserve-gtids, or break the ring.");
    }

    public void startTransaction() {
        origin = source;
        marked = false;
    }

    /** Takes note of the thread that logged a statement of the transaction. */
    public void see(Event query) {
        for (Claim claim : claims) {
            if (!marked && claim.thread() == query.body().unsigned(4)) {
                origin = claim.origin();
                marked = true;
            }
        }
    }

    public void see(OriginMarker marker) {
        if (!preservesGtids && !source.isEmpty() && marker.origin().equals(source)) {
            throw nativeRing();
        }
        origin = marker.origin();
        marked = true;
        if (marker.thread() != 0 || !claims.isEmpty()) {
            Set<Claim> changed = new HashSet<>(claims);
            changed.removeIf(claim -> claim.channel().equals(marker.channel()));
            if (marker.thread() != 0) {
                changed.add(new Claim(marker.thread(), marker.channel(), origin));
            }
            claims = Set.copyOf(changed);
        }
    }

    /** Thread ids start again when the source does. */
    public void forgetThreads() {
        claims = Set.of();
    }

    /** The origin to mark a commit with. Never the target, to which a baton that reads there must not see a ring. */
    public String origin() {
        return isEcho() ? source : origin;
    }

    /** Whether a baton wrote the transaction. */
    public boolean isMarked() {
        return marked;
    }

    /** Whether the transaction is a copy of changes that were made on the target. */
    public boolean isEcho() {
        return marked && origin.equals(target);
    }

    public Set<Claim> claims() {
        return claims;
    }
}
