package dev.baton.admin.remote;

import dev.baton.applier.error.StopException;
import dev.baton.applier.mysql.ServerAddress;
import dev.baton.applier.support.Clock;
import dev.baton.applier.write.checkpoint.ChannelLock;
import dev.baton.channel.ChannelPlan;
import dev.baton.channel.control.ChannelArguments;
import dev.baton.config.Option;
import dev.baton.config.Setting;
import dev.baton.config.Settings;
import dev.baton.config.UsageException;
import dev.baton.filters.Shell;
import dev.baton.text.ExitStatus;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the commands that are sent through one target for the channels of one task, and returns their answers. */
public final class CommandReceiver implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(CommandReceiver.class);

    private record Done(CommandTable.Waiting row, String answer) {}

    /** No channel can have this name. Its lock shows senders that the task is alive. */
    private final String name = "task " + UUID.randomUUID();

    private final Settings settings;
    private final Function<String, @Nullable ChannelPlan> ownChannels;
    private final Clock clock;
    private final Queue<Done> done = new ConcurrentLinkedQueue<>();
    private final ExecutorService threads = Executors.newCachedThreadPool(work -> new Thread(work, "baton-command"));
    private final ChannelLock lock;

    /**
     * @param ownChannels gives null for a channel whose commands are not for this task
     * @param otherWork also gets the connection, a few times a second
     */
    public CommandReceiver(
            ServerAddress target,
            Settings settings,
            Function<String, @Nullable ChannelPlan> ownChannels,
            Consumer<Connection> otherWork,
            Clock clock) {
        this.settings = settings;
        this.ownChannels = ownChannels;
        this.clock = clock;
        lock = ChannelLock.start(
                target,
                name,
                false,
                connection -> {
                    exchange(connection);
                    otherWork.accept(connection);
                },
                clock);
    }

    /** Rewords the commands that a message suggests, which name the relay folder, so that they work from any machine. */
    public static String viaTarget(String message, ChannelPlan plan) {
        Path folder = Objects.requireNonNull(plan.relayDir()).resolve(plan.name());
        String target = "--target=" + Objects.requireNonNull(plan.apply()).target();
        return message.replace(ChannelArguments.of(folder), Shell.quoteIfNeeded(target) + " --channel=" + plan.name());
    }

    private void exchange(Connection connection) {
        CommandTable table = new CommandTable(connection);
        try {
            for (Done next = done.peek(); next != null; next = done.peek()) {
                table.answer(next.row(), next.answer());
                done.remove();
            }
            for (CommandTable.Waiting row : table.waiting()) {
                ChannelPlan plan = ownChannels.apply(row.channel());
                if (plan != null && table.take(row, name)) {
                    threads.execute(() -> done.add(new Done(row, answer(row.request(), plan))));
                }
            }
        } catch (SQLException e) {
            LOG.debug("The table is missing until a channel has started, and the next look may succeed", e);
        }
    }

    private String answer(String text, ChannelPlan plan) {
        try {
            CommandRequest request = CommandRequest.decode(text);
            return run(request, plan).encryptFor(request.publicKey());
        } catch (IOException | GeneralSecurityException | RuntimeException e) {
            LOG.error("Cannot answer a command for channel {}", plan.name(), e);
            return "";
        }
    }

    private CommandAnswer run(CommandRequest request, ChannelPlan plan) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = ExitStatus.STOPPED;
        try {
            // Whoever can write to the target can ask, and is not to see what the rules keep from there.
            status = request.command()
                    .runOnFolder(
                            settingsFor(request, plan),
                            request.operands(),
                            false,
                            new PrintWriter(out),
                            new PrintWriter(err),
                            clock);
        } catch (UsageException e) {
            status = ExitStatus.WRONG_USAGE;
            err.append(e.getMessage()).append('\n');
        } catch (StopException e) {
            err.append(e.getMessage()).append('\n');
        } catch (IOException e) {
            err.append("baton failed on the worker: " + e + "\n");
        }
        return new CommandAnswer(status, viaTarget(out.toString(), plan), viaTarget(err.toString(), plan));
    }

    private Settings settingsFor(CommandRequest request, ChannelPlan plan) {
        List<Setting> all = new ArrayList<>(request.settings());
        all.add(new Setting(Option.RELAY_DIR, String.valueOf(plan.relayDir()), "", ""));
        all.add(new Setting(Option.CHANNEL, plan.name(), "", ""));
        for (Setting setting : settings.inOrder()) {
            if (setting.option() == Option.TARGET || setting.option().isLogin()) {
                all.add(setting);
            }
        }
        return new Settings(all, settings.environment());
    }

    @Override
    public void close() {
        lock.close();
        threads.shutdownNow();
    }
}
