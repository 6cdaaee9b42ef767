package io.secstream.cli.internal.bench;

import io.secstream.crypto.Backend;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a benchmark ran on. */
public record Hardware(String processor, int cores, String system, String java, String backend) {
  public static Hardware here() {
    return new Hardware(
        processorName(),
        Runtime.getRuntime().availableProcessors(),
        System.getProperty("os.name") + " " + System.getProperty("os.arch"),
        Runtime.version().toString(),
        Backend.active().toString());
  }

  private static String processorName() {
    try (Stream<String> lines = Files.lines(Path.of("/proc/cpuinfo"))) {
      Map<String, String> facts =
          lines
              .map(line -> line.split("\\s*:\\s*", 2))
              .filter(parts -> parts.length == 2)
              .collect(
                  Collectors.toMap(parts -> parts[0], parts -> parts[1], (first, later) -> first));
      String family =
          facts.containsKey("cpu family")
              ? " (family " + facts.get("cpu family") + ", model " + facts.get("model") + ")"
              : "";
      return facts.getOrDefault("model name", "unknown") + family;
    } catch (IOException e) {
      return "unknown";
    }
  }
}
