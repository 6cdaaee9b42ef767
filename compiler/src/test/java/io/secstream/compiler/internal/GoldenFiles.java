package io.secstream.compiler.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Texts that are pinned under {@code src/test/resources/golden}. */
final class GoldenFiles {
  private static final Path PINNED = Path.of("src", "test", "resources", "golden");

  /** After an intended change, copy the files from here. */
  private static final Path PRODUCED = Path.of("target", "golden");

  private GoldenFiles() {}

  static String read(String name) throws IOException {
    return Files.readString(PINNED.resolve(name));
  }

  /** Takes the texts by their files' names. All are written before any is compared. */
  static void check(Map<String, String> texts) throws IOException {
    for (Map.Entry<String, String> text : texts.entrySet()) {
      Path file = PRODUCED.resolve(text.getKey());
      Files.createDirectories(file.getParent());
      Files.writeString(file, text.getValue());
    }
    for (String name : texts.keySet()) {
      assertThat(PRODUCED.resolve(name)).hasSameTextualContentAs(PINNED.resolve(name));
    }
  }
}
