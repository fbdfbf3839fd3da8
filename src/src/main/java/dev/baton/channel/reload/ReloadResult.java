package dev.baton.channel.reload;

/** What one process has made of a reload: the exit status for the command, and lines to print. */
public record ReloadResult(int exitStatus, String text) {}
