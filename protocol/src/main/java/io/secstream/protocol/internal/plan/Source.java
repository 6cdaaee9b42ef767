package io.secstream.protocol.internal.plan;

import java.time.Duration;

/** A stream as the stages see it. */
public record Source(DeviceContract contract, Duration lateness, Duration corrections) {}
