package io.secstream.cli.internal.cluster;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** Writes files that only their owner can read, and that nobody sees half written. */
final class PrivateFile {
  private PrivateFile() {}

  static Path write(Path file, String text) throws IOException {
    Path folder = Files.createDirectories(requireNonNull(file.getParent()));
    // A temporary file has mode 600 from its start.
    Path draft = Files.writeString(Files.createTempFile(folder, ".draft", ""), text);
    return Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }
}
