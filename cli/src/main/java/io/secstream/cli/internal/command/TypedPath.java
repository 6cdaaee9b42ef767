package io.secstream.cli.internal.command;

import java.nio.file.Path;
import java.util.Objects;
import picocli.CommandLine;

/** Reads a path from the command line. */
public final class TypedPath {
  private TypedPath() {}

  /** Expands {@code ~/}, which shells leave alone after an equals sign. */
  public static Path parse(String text) {
    if (text.isEmpty()) {
      // Most likely a variable that is not set, and not a wish for the current folder.
      throw new CommandLine.TypeConversionException("the path is empty");
    }
    if (text.equals("~") || text.startsWith("~/")) {
      String home =
          Objects.requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home"));
      return Path.of(home, text.substring(1));
    }
    return Path.of(text);
  }
}
