package io.secstream.cli.internal.device;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.cli.internal.command.Call;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A program of the C client in a process of its own. It is built with ASan and UBSan. */
public final class LinuxDevice implements AutoCloseable {
  private static final Path SOURCE = Path.of("../device-clients/c");
  private static final Path BUILD = Path.of("target/linux-device");
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  private static boolean built;

  private final Process process;
  private final Path out = Files.createTempFile(BUILD, "out", ".txt");
  private final Path err = Files.createTempFile(BUILD, "err", ".txt");

  private LinuxDevice(List<String> command) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(command);
    // Or a finding would pass for the program's own status of 1.
    builder.environment().put("ASAN_OPTIONS", "exitcode=99");
    builder.environment().put("UBSAN_OPTIONS", "exitcode=99");
    process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
  }

  /** Starts {@code secstream-device}. */
  public static LinuxDevice start(Object... arguments) throws IOException, InterruptedException {
    return startProgram("secstream-device", arguments);
  }

  /** Starts any program that {@link #build} makes. */
  public static LinuxDevice startProgram(String name, Object... arguments)
      throws IOException, InterruptedException {
    build();
    return launch(BUILD.resolve("linux").resolve(name), arguments);
  }

  /** Runs {@code secstream-device} with no input. */
  public static Call run(Object... arguments) throws IOException, InterruptedException {
    return start(arguments).finish();
  }

  /** Builds the programs, once. A test may call it early, to overlap with other work. */
  public static synchronized void build() throws IOException, InterruptedException {
    if (!built) {
      Files.createDirectories(BUILD);
      cmake("-S", SOURCE, "-B", BUILD, "-DSECSTREAM_SANITIZE=ON", "-DCMAKE_C_FLAGS_RELEASE=-Og");
      cmake("--build", BUILD, "-j", 2, "--target", "secstream-device", "linux_late_clock");
      built = true;
    }
  }

  /** Writes lines to its standard input. */
  public LinuxDevice write(String... lines) throws IOException {
    process.getOutputStream().write((String.join("\n", lines) + "\n").getBytes(UTF_8));
    process.getOutputStream().flush();
    return this;
  }

  /** Waits until its standard error has this text. */
  public void awaitMessage(String text) throws IOException, InterruptedException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (process.isAlive() && System.nanoTime() - deadline < 0 && !said().contains(text)) {
      Thread.sleep(20);
    }
    assertThat(said()).contains(text);
  }

  /** Ends its input, and waits for it. */
  public Call finish() throws IOException, InterruptedException {
    process.getOutputStream().close();
    return awaitExit();
  }

  /** Sends SIGTERM with its input still open, and waits for it. */
  public Call terminate() throws IOException, InterruptedException {
    process.toHandle().destroy();
    return awaitExit();
  }

  /** Waits for it to stop by itself. */
  public Call awaitExit() throws IOException, InterruptedException {
    boolean ended = process.waitFor(2 * PATIENCE.toSeconds(), TimeUnit.SECONDS);
    close();
    assertThat(ended).as("ended, after:%n%s", said()).isTrue();
    return new Call(process.exitValue(), Files.readString(out), said());
  }

  /** Sends SIGKILL, if it still runs. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  private String said() throws IOException {
    return new String(Files.readAllBytes(err), UTF_8);
  }

  private static void cmake(Object... arguments) throws IOException, InterruptedException {
    launch("cmake", arguments).finish().expect(0);
  }

  private static LinuxDevice launch(Object program, Object... arguments) throws IOException {
    return new LinuxDevice(
        Stream.concat(Stream.of(program), Stream.of(arguments)).map(String::valueOf).toList());
  }
}
