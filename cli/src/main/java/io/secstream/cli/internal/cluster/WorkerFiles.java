package io.secstream.cli.internal.cluster;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The files by which a supervisor's workers, which outlive it, give their process ids. */
record WorkerFiles(Path supervisorData) {
  /** The system counts a process's start from a boot time that it rounds to seconds. */
  private static final Duration CLOCK_SLACK = Duration.ofSeconds(2);

  List<KnownProcess> running() throws IOException {
    List<KnownProcess> workers = new ArrayList<>();
    for (Path file : pidFiles()) {
      writerOf(file).ifPresent(workers::add);
    }
    return workers;
  }

  /** A starting supervisor would kill whatever process has such an id by now. */
  void forgetEnded() throws IOException {
    for (Path file : pidFiles()) {
      if (writerOf(file).isEmpty()) {
        Files.deleteIfExists(file);
      }
    }
  }

  /** A process that started after the file was written only has the same id. */
  private static Optional<KnownProcess> writerOf(Path file) throws IOException {
    long pid = Long.parseLong(file.getFileName().toString());
    try {
      Instant latest = Files.getLastModifiedTime(file).toInstant().plus(CLOCK_SLACK);
      return ProcessHandle.of(pid)
          .flatMap(process -> process.info().startInstant())
          .filter(start -> start.isBefore(latest))
          .flatMap(start -> KnownProcess.of(pid));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  private List<Path> pidFiles() throws IOException {
    List<Path> files = new ArrayList<>();
    for (Path worker : list(supervisorData.resolve("workers"), "*")) {
      files.addAll(list(worker.resolve("pids"), "[0-9]*"));
    }
    return files;
  }

  private static List<Path> list(Path folder, String glob) throws IOException {
    List<Path> entries = new ArrayList<>();
    try (DirectoryStream<Path> stream = Files.newDirectoryStream(folder, glob)) {
      stream.forEach(entries::add);
      return entries;
    } catch (NoSuchFileException e) {
      return List.of();
    }
  }
}
