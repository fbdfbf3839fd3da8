package dev.baton.applier.write.checkpoint;

import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.Sql;
import dev.baton.applier.mysql.target.Target;
import dev.baton.applier.plan.rules.ColumnRules;
import dev.baton.applier.plan.rules.MaskKey;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** The fingerprint of the key that a channel's hashes were made with. Under another key they would match no new ones. */
public final class MaskKeyRecord {
    private MaskKeyRecord() {}

    /** Stops if the rules hash without a key, or with another than the channel has used. It only reads. */
    public static void require(Target target, String channel, ColumnRules rules) throws SQLException {
        MaskKey key = rules.key();
        if (!rules.hashes()) {
            return;
        } else if (key == null) {
            throw new StopException(
                    "--mask-column has a hash, which needs a secret key.",
                    "Make one with openssl rand -hex 32 > FILE, keep it, and give --mask-key-file=FILE.");
        }
        if (stored(target, channel).stream().anyMatch(earlier -> !earlier.equals(key.fingerprint()))) {
            throw new StopException(
                    "The key in --mask-key-file is not the one that channel " + channel
                            + " has masked with, so new hashes would not match those on the target.",
                    "Give the former key. To change it, run baton reset, drop the masked tables on the target, and copy again.");
        }
    }

    /** For a channel that is about to write. */
    public static void store(Target target, String channel, ColumnRules rules) throws SQLException {
        MaskKey key = rules.key();
        if (key == null || !rules.hashes() || !stored(target, channel).isEmpty()) {
            return;
        }
        try (Connection connection = target.pool().getConnection();
                Statement statement = connection.createStatement()) {
            String row = Sql.text(channel) + ", " + Sql.text(key.fingerprint());
            statement.execute("INSERT INTO baton.mask_key VALUES (" + row + ") ON DUPLICATE KEY UPDATE fingerprint = "
                    + Sql.text(key.fingerprint()));
        }
    }

    /** A channel without a checkpoint has written nothing, so any key will do for it. */
    private static List<String> stored(Target target, String channel) throws SQLException {
        List<String> found = new ArrayList<>();
        String sql = "SELECT fingerprint FROM baton.mask_key JOIN baton.checkpoint USING (channel) WHERE channel = ?";
        target.forEachOwnRow(sql, row -> found.add(row.getString(1)), channel);
        return found;
    }
}
