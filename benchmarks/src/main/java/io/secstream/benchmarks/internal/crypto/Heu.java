package io.secstream.benchmarks.internal.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.secstream.cli.internal.bench.BenchmarkReport.Figure;
import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.cli.internal.terminal.UsageException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;

/** The peer: SecretFlow HEU, timed by {@code time_heu.py} in a Python process. */
final class Heu {
  static final String VARIABLE = "SECSTREAM_HEU_PYTHON";

  private static final String SCRIPT = "time_heu.py";
  private static final int NOT_INSTALLED = 3;

  /** Or a random.py in the user's folder would be imported. */
  private static final String IGNORE_WORKING_DIRECTORY =
      "import sys; sys.path[:] = filter(None, sys.path)\n";

  /** HEU's best for one operation. */
  record Best(String operation, String variant, String version, Figure figure) {}

  private final String python;
  private final boolean named;

  Heu(Map<String, String> environment) {
    String setting = environment.getOrDefault(VARIABLE, "");
    named = !setting.isBlank();
    python = named ? setting : "python3";
  }

  /**
   * Nothing if {@code python3} is missing or lacks HEU.
   *
   * @throws UsageException if that is so of an interpreter that the user named
   */
  List<Best> measure(int batch) {
    List<String> command =
        List.of(
            python,
            "-c",
            IGNORE_WORKING_DIRECTORY + script(),
            Integer.toString(batch),
            Integer.toString(Workload.additions(batch)),
            Integer.toString(Stopwatch.RATIO_ITERATIONS));
    Process process;
    try {
      process = new ProcessBuilder(command).redirectErrorStream(true).start();
    } catch (IOException e) {
      return absent("cannot be started");
    }
    try (InputStream stream = process.getInputStream()) {
      String output = new String(stream.readAllBytes(), UTF_8);
      int status = process.waitFor();
      if (status == NOT_INSTALLED) {
        return absent("has no package sf-heu");
      }
      List<Best> results = parse(output);
      if (status != 0 || results.isEmpty()) {
        throw new RunFailedException(
            "HEU was not measured: %s ended with status %d. %s"
                .formatted(python, status, output.lines().reduce("", (earlier, last) -> last)));
      }
      return results;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted while measuring HEU", e);
    } finally {
      process.destroy();
    }
  }

  /** HEU logs to the same stream. */
  static List<Best> parse(String output) {
    return output.lines().filter(line -> line.startsWith("result ")).map(Heu::best).toList();
  }

  private static Best best(String line) {
    List<String> words = List.of(line.split(" "));
    double[] times = words.stream().skip(4).mapToDouble(Double::parseDouble).sorted().toArray();
    String name = "paillier_" + words.get(1) + "_heu";
    Figure figure =
        new Figure(
            name, Stopwatch.UNIT, times[times.length / 2], times[0], times[times.length - 1]);
    return new Best(words.get(1), words.get(2), words.get(3), figure);
  }

  private List<Best> absent(String reason) {
    if (named) {
      throw new UsageException(
          "%s is '%s', which %s; name a Python that has sf-heu, or unset it"
              .formatted(VARIABLE, python, reason));
    }
    return List.of();
  }

  private static String script() {
    try (InputStream stream = requireNonNull(Heu.class.getResourceAsStream(SCRIPT))) {
      return new String(stream.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
