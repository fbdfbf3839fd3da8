package dev.baton.applier.binlog;

import dev.baton.applier.support.Api;

/** Which server wrote a log. A file tells only the server id, so the UUID may be empty. */
@Api
public record SourceIdentity(String uuid, long serverId) {
    public boolean isSameServer(SourceIdentity other) {
        return (uuid.isEmpty() || other.uuid.isEmpty()) ? serverId == other.serverId : uuid.equals(other.uuid);
    }

    @Override
    public String toString() {
        return uuid.isEmpty() ? "server id " + serverId : uuid;
    }
}
