package io.secstream.cli.internal.cluster;

import io.secstream.cli.internal.embedded.ClusterException;
import io.secstream.protocol.internal.keys.client.PrivateFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;

/** A process, by its id and its start. A later process with the same id is never taken for it. */
record KnownProcess(long pid, String start) {
  private static final Path BOOT_ID = Path.of("/proc/sys/kernel/random/boot_id");
  private static final Duration POLL_PERIOD = Duration.ofMillis(25);
  private static final Duration KILL_TIME = Duration.ofSeconds(20);

  // Places in /proc/PID/stat, counted from after the program's name.
  private static final int STATE = 0;
  private static final int THREADS = 17;
  private static final int START_TICKS = 19;

  /** Empty if no such process runs. */
  static Optional<KnownProcess> of(long pid) {
    return startOf(pid).map(start -> new KnownProcess(pid, start));
  }

  /** Those of the file's processes that still run. */
  static List<KnownProcess> readRunning(Path file) throws IOException {
    if (Files.notExists(file)) {
      return List.of();
    }
    return Files.readAllLines(file).stream()
        .map(line -> line.split(" ", 2))
        .map(words -> new KnownProcess(Long.parseLong(words[0]), words[1]))
        .filter(KnownProcess::isRunning)
        .toList();
  }

  static void write(Path file, Collection<KnownProcess> processes) throws IOException {
    PrivateFiles.writeText(
        file,
        processes.stream()
            .map(each -> each.pid + " " + each.start + "\n")
            .collect(Collectors.joining()));
  }

  /** Asks all to end, kills those that outlast the grace, and returns when all are gone. */
  static void end(Collection<KnownProcess> processes, Duration grace) {
    if (!grace.isZero()) {
      processes.forEach(each -> each.handle().ifPresent(ProcessHandle::destroy));
      awaitEnd(processes, grace);
    }
    processes.forEach(each -> each.handle().ifPresent(ProcessHandle::destroyForcibly));
    awaitEnd(processes, KILL_TIME);
    List<Long> left =
        processes.stream().filter(KnownProcess::isRunning).map(KnownProcess::pid).toList();
    if (!left.isEmpty()) {
      throw new ClusterException(
          "cannot end the processes " + left + "; do they belong to another user?");
    }
  }

  static void awaitEnd(Collection<KnownProcess> processes, Duration patience) {
    long deadline = System.nanoTime() + patience.toNanos();
    while (processes.stream().anyMatch(KnownProcess::isRunning)
        && System.nanoTime() - deadline < 0) {
      LockSupport.parkNanos(POLL_PERIOD.toNanos());
    }
  }

  boolean isRunning() {
    return startOf(pid).equals(Optional.of(start));
  }

  List<KnownProcess> descendants() {
    return handle().stream()
        .flatMap(ProcessHandle::descendants)
        .flatMap(each -> of(each.pid()).stream())
        .toList();
  }

  Optional<KnownProcess> parent() {
    return handle().flatMap(ProcessHandle::parent).flatMap(parent -> of(parent.pid()));
  }

  private Optional<ProcessHandle> handle() {
    return ProcessHandle.of(pid).filter(unused -> isRunning());
  }

  /** On Linux, Java's start time shifts when the clock is set, and a zombie counts as alive. */
  private static Optional<String> startOf(long pid) {
    if (Files.notExists(BOOT_ID)) {
      return ProcessHandle.of(pid)
          .flatMap(each -> each.info().startInstant())
          .map(Instant::toString);
    }
    try {
      String line =
          Files.readString(Path.of("/proc/" + pid + "/stat"), StandardCharsets.ISO_8859_1);
      String[] stat = line.substring(line.lastIndexOf(')') + 2).split(" ", -1);
      return stat[STATE].matches("[ZX]") && Integer.parseInt(stat[THREADS]) <= 1
          ? Optional.empty()
          : Optional.of(Files.readString(BOOT_ID).strip() + "/" + stat[START_TICKS]);
    } catch (IOException gone) {
      return Optional.empty();
    }
  }
}
