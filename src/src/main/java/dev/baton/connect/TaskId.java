package dev.baton.connect;

import java.lang.management.ManagementFactory;
import javax.management.MalformedObjectNameException;
import javax.management.ObjectName;

/** A task, as Connect names it. */
record TaskId(String connector, int number) {
    static final String JMX_DOMAIN = "kafka.connect";

    /** Whether this worker has metrics of that group for the task. Further tags may follow the group. */
    boolean hasMetrics(String group) {
        try {
            ObjectName pattern = new ObjectName(JMX_DOMAIN + ":type=" + group + ",task=" + number + ",*");
            return ManagementFactory.getPlatformMBeanServer().queryNames(pattern, null).stream()
                    .map(name -> name.getKeyProperty("connector"))
                    .anyMatch(name -> connector.equals(name)
                            || ObjectName.quote(connector).equals(name));
        } catch (MalformedObjectNameException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public String toString() {
        return connector + "-" + number;
    }
}
