package io.secstream.cli.internal.keys;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Runs the programs that a test needs beside Java. */
final class Programs {
  private Programs() {}

  /** Fails with the program's output unless it succeeds. */
  static void run(Path directory, Object... command) throws IOException, InterruptedException {
    Path log = Files.createTempFile(directory, "output", ".log");
    assertThat(start(log, command).waitFor()).as(() -> textOf(log)).isZero();
  }

  /** It runs in the log's folder. */
  static Process start(Path log, Object... command) throws IOException {
    return new ProcessBuilder(Stream.of(command).map(String::valueOf).toList())
        .directory(log.getParent().toFile())
        .redirectErrorStream(true)
        .redirectOutput(log.toFile())
        .start();
  }

  static String textOf(Path log) {
    try {
      return new String(Files.readAllBytes(log), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
