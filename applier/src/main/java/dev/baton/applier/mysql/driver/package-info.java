/**
 * Every use of Connector/J's own classes, which unlike JDBC may change with any version. {@code DriverIT} tests what
 * is relied on here.
 */
@NullMarked
package dev.baton.applier.mysql.driver;

import org.jspecify.annotations.NullMarked;
