package io.secstream.cli.internal.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.cli.internal.Main;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** The command in a process of its own, whose scratch files go to {@link #scratchIn}. */
final class Child implements AutoCloseable {
  private final Process process;
  private final Path out;
  private final Path err;

  Child(Path directory, Object... arguments) throws IOException {
    this(":", Main.class, directory, arguments);
  }

  /** {@code setUp} is a shell command that goes first, such as {@code ulimit}. */
  Child(String setUp, Class<?> main, Path directory, Object... arguments) throws IOException {
    out = Files.createTempFile(directory, "out", ".txt");
    err = Files.createTempFile(directory, "err", ".txt");
    List<String> command = new ArrayList<>(List.of("sh", "-c", setUp + " && exec \"$@\"", "sh"));
    // A test run in the background ignores SIGINT, and its children would inherit that.
    command.addAll(List.of("perl", "-e", "$SIG{INT} = 'DEFAULT'; exec @ARGV", "--"));
    command.addAll(
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx512m",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-Djava.io.tmpdir=" + Files.createDirectories(scratchIn(directory)),
            "-cp",
            System.getProperty("java.class.path"),
            main.getName()));
    command.addAll(List.of(Call.words(arguments)));
    ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
    builder.environment().put("HOME", directory.resolve("home").toString());
    process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
  }

  static Path scratchIn(Path directory) {
    return directory.resolve("scratch");
  }

  long pid() {
    return process.pid();
  }

  String printed() throws IOException {
    return Files.readString(out);
  }

  void awaitStep(String step) throws Exception {
    await(() -> Files.readString(err).contains(step));
  }

  void await(Callable<Boolean> condition) throws Exception {
    while (!condition.call()) {
      assertThat(process.isAlive()).as("still running, after:%n%s", Files.readString(err)).isTrue();
      Thread.sleep(20);
    }
  }

  /** As Ctrl-C does. */
  Call interrupt() throws Exception {
    assertThat(new ProcessBuilder("sh", "-c", "kill -INT " + pid()).start().waitFor()).isZero();
    return finish();
  }

  Call finish() throws Exception {
    return new Call(process.waitFor(), Files.readString(out), Files.readString(err));
  }

  /** Kills it, if it still runs. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
