package dev.baton.cli;

import dev.baton.applier.support.Clock;
import dev.baton.channel.Channel;
import dev.baton.text.LogFormat;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.ILoggerFactory;
import org.slf4j.IMarkerFactory;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.BasicMDCAdapter;
import org.slf4j.helpers.BasicMarkerFactory;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.spi.MDCAdapter;
import org.slf4j.spi.SLF4JServiceProvider;

/** Writes the program's log to stderr. It is not declared as a service, so that an embedder keeps its own logging. */
public final class LogProvider implements SLF4JServiceProvider {
    private static final PrintWriter ERR = new PrintWriter(System.err, true, StandardCharsets.UTF_8);

    /** Reading the options, which name the format, can itself log. */
    private static final List<LogFormat.Entry> EARLY = new ArrayList<>();

    private static @Nullable LogFormat format;

    private final MDCAdapter context = new BasicMDCAdapter();
    private final IMarkerFactory markers = new BasicMarkerFactory();

    /** Call it before anything logs. */
    static void install() {
        System.setProperty(LoggerFactory.PROVIDER_PROPERTY_KEY, LogProvider.class.getName());
        System.setProperty("slf4j.internal.verbosity", "WARN");
    }

    /** Only the first call counts. */
    static synchronized void start(LogFormat chosen) {
        if (format == null) {
            format = chosen;
            EARLY.forEach(LogProvider::write);
            EARLY.clear();
        }
    }

    private static synchronized void write(LogFormat.Entry entry) {
        if (format == null) {
            EARLY.add(entry);
        } else {
            ERR.println(format.line(entry));
        }
    }

    @Override
    public ILoggerFactory getLoggerFactory() {
        Level own = Boolean.getBoolean("baton.debug") ? Level.DEBUG : Level.INFO;
        return name -> new LineLogger(name.startsWith("dev.baton") ? own : Level.ERROR);
    }

    @Override
    public IMarkerFactory getMarkerFactory() {
        return markers;
    }

    @Override
    public MDCAdapter getMDCAdapter() {
        return context;
    }

    @Override
    public String getRequestedApiVersion() {
        return "2.0";
    }

    @Override
    public void initialize() {}

    private static final class LineLogger extends LegacyAbstractLogger {
        private static final long serialVersionUID = 1L;

        private final Level least;

        LineLogger(Level least) {
            this.least = least;
        }

        @Override
        protected void handleNormalizedLoggingCall(
                Level level, Marker marker, String pattern, Object[] arguments, @Nullable Throwable failure) {
            StringWriter message = new StringWriter().append(MessageFormatter.basicArrayFormat(pattern, arguments));
            if (failure != null) {
                failure.printStackTrace(new PrintWriter(message.append('\n')));
            }
            String channel = MDC.get(Channel.LOG_KEY);
            write(new LogFormat.Entry(
                    Clock.SYSTEM.now(), level, channel, 0, message.toString().stripTrailing()));
        }

        @Override
        protected @Nullable String getFullyQualifiedCallerName() {
            return null;
        }

        @Override
        public boolean isTraceEnabled() {
            return false;
        }

        @Override
        public boolean isDebugEnabled() {
            return least == Level.DEBUG;
        }

        @Override
        public boolean isInfoEnabled() {
            return least != Level.ERROR;
        }

        @Override
        public boolean isWarnEnabled() {
            return least != Level.ERROR;
        }

        @Override
        public boolean isErrorEnabled() {
            return true;
        }
    }
}
