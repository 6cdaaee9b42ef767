package io.secstream.protocol.internal.window;

/** A span of event time that includes its start and excludes its end. */
public record Window(long startMillis, long endMillis) {}
