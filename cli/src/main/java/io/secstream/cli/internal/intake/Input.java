package io.secstream.cli.internal.intake;

import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.schema.StreamSchema;
import java.nio.file.Path;

/**
 * One file of a stream, which may have several.
 *
 * @param name the file as the user typed it, for messages
 */
public record Input(StreamSchema schema, DeviceContract contract, String name, Path file) {}
