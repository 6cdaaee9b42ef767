package io.secstream.benchmarks.internal.device;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.crypto.key.SecretBytes;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds and runs the programs of device-clients/c/bench. Builds are kept in benchmarks/target. */
final class Programs {
  private static final String LIBRARY = "device-clients/c";
  private static final int LINES_SHOWN = 12;

  private final Path library;
  private final Path builds;

  Programs() {
    Path root = sourceRoot();
    this.library = root.resolve(LIBRARY);
    this.builds = root.resolve("benchmarks/target/device");
  }

  /** Builds for Linux with just these schemes, and returns the folder of the programs. */
  Path buildForLinux(Set<Subject> subjects, List<String> targets) {
    Path folder = folder("linux", subjects);
    List<String> configure =
        new ArrayList<>(
            List.of(
                "cmake",
                "-S",
                library.toString(),
                "-B",
                folder.toString(),
                "-DCMAKE_BUILD_TYPE=Release",
                "-DSECSTREAM_WITH_LINUX=OFF",
                "-DSECSTREAM_TESTS=OFF",
                "-DSECSTREAM_BENCH=ON"));
    configure.addAll(options(subjects));
    execute(new ProcessBuilder(configure));
    List<String> build =
        new ArrayList<>(
            List.of(
                "cmake",
                "--build",
                folder.toString(),
                "--parallel",
                Integer.toString(Runtime.getRuntime().availableProcessors()),
                "--target"));
    build.addAll(targets);
    execute(new ProcessBuilder(build));
    return folder.resolve("bench");
  }

  Path buildForM3(Set<Subject> subjects, Collection<String> targets) {
    Path folder = folder("m3", subjects);
    List<String> command =
        new ArrayList<>(List.of(library.resolve("cortex-m3/build").toString(), folder.toString()));
    command.addAll(options(subjects));
    ProcessBuilder build = new ProcessBuilder(command);
    build.environment().put("TARGETS", String.join(" ", targets));
    execute(build);
    return folder;
  }

  Findings runOnLinux(Path folder, String program, byte[] input) {
    return run(List.of(folder.resolve(program).toString()), input);
  }

  Findings runOnM3(Path folder, String firmware, byte[] input) {
    return run(
        List.of(
            library.resolve("cortex-m3/run").toString(),
            "--count",
            folder.resolve(firmware + ".elf").toString()),
        input);
  }

  private Findings run(List<String> command, byte[] input) {
    try {
      Path folder = Files.createTempDirectory(builds, "run");
      Path inputFile = Files.write(folder.resolve("input"), input);
      Path seedFile = Files.write(folder.resolve("seed"), SecretBytes.random(32).reveal());
      try {
        return new Findings(execute(new ProcessBuilder(command).directory(folder.toFile())));
      } finally {
        for (Path path : List.of(inputFile, seedFile, folder)) {
          Files.delete(path);
        }
      }
    } catch (IOException e) {
      throw new RunFailedException("cannot write in " + builds + ": " + e.getMessage(), e);
    }
  }

  private Path folder(String machine, Set<Subject> subjects) {
    return builds.resolve(machine + "-" + Integer.toHexString(options(subjects).hashCode()));
  }

  private static List<String> options(Set<Subject> subjects) {
    Set<String> wanted = subjects.stream().map(Subject::buildOption).collect(Collectors.toSet());
    return Stream.of(Subject.values())
        .map(Subject::buildOption)
        .distinct()
        .map(option -> "-D" + option + (wanted.contains(option) ? "=ON" : "=OFF"))
        .toList();
  }

  private static List<String> execute(ProcessBuilder builder) {
    String program = builder.command().get(0);
    try {
      Process process = builder.redirectErrorStream(true).start();
      try {
        List<String> lines =
            new String(process.getInputStream().readAllBytes(), UTF_8).lines().toList();
        if (process.waitFor() != 0) {
          throw new RunFailedException(
              "%s ended with status %d:%n%s"
                  .formatted(
                      program,
                      process.exitValue(),
                      String.join(
                          "\n",
                          lines.subList(Math.max(0, lines.size() - LINES_SHOWN), lines.size()))));
        }
        return lines;
      } finally {
        process.destroy();
      }
    } catch (IOException e) {
      throw new UsageException(
          "cannot run "
              + program
              + "; scripts/install-packages installs what this benchmark needs");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new RunFailedException("interrupted while " + program + " ran", e);
    }
  }

  /** Both the launcher's jars and Maven's classes lie within the sources. */
  private static Path sourceRoot() {
    Path code =
        Path.of(
            URI.create(
                Programs.class.getProtectionDomain().getCodeSource().getLocation().toString()));
    for (Path folder = code; folder != null; folder = folder.getParent()) {
      if (Files.isDirectory(folder.resolve(LIBRARY))) {
        return folder;
      }
    }
    throw new UsageException(
        "this benchmark builds " + LIBRARY + "; run ./secstream from the sources");
  }
}
