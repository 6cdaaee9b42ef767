package io.secstream.cli.internal.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine;

/** Ends each command's help with its lines of {@code examples.txt}. */
public final class Examples {
  private Examples() {}

  /** A command that has others under it shows the first few of theirs. */
  public static void addTo(CommandLine command) {
    addTo(command, all());
  }

  static List<String> all() {
    try (InputStream file = requireNonNull(Examples.class.getResourceAsStream("examples.txt"))) {
      return new String(file.readAllBytes(), UTF_8).lines().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void addTo(CommandLine command, List<String> examples) {
    String name = command.getCommandSpec().qualifiedName() + " ";
    List<String> own =
        examples.stream().filter(line -> (line + " ").startsWith(name)).limit(4).toList();
    if (!own.isEmpty()) {
      CommandLine.Model.UsageMessageSpec help = command.getCommandSpec().usageMessage();
      help.footer(
          Stream.of(
                  Stream.of(help.footer()),
                  Stream.of("%nExamples:"),
                  own.stream().map(line -> "  " + line))
              .flatMap(lines -> lines)
              .toArray(String[]::new));
    }
    // An alias names the same command again.
    Set.copyOf(command.getSubcommands().values()).forEach(inner -> addTo(inner, examples));
  }
}
