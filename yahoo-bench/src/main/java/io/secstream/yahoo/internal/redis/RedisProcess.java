package io.secstream.yahoo.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.secstream.cli.internal.terminal.ProcessEnd;
import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.runtime.internal.table.RedisTableStore;
import java.io.IOException;
import java.io.Writer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;

/** A redis-server of the benchmark's own, on loopback, which keeps nothing on disk. */
public final class RedisProcess implements AutoCloseable {
  private static final String HOST = "127.0.0.1";
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final Duration POLL = Duration.ofMillis(10);

  private final Process process;
  private final ProcessEnd.Registration atEnd;
  private final URI address;

  public RedisProcess() {
    this("redis-server");
  }

  RedisProcess(String program) {
    int port = freePort();
    String password = UUID.randomUUID().toString();
    address = URI.create("redis://:%s@%s:%s".formatted(password, HOST, port));
    try {
      process = new ProcessBuilder(program, "-").redirectErrorStream(true).start();
    } catch (IOException e) {
      throw new RunFailedException(
          "the benchmark needs "
              + program
              + " on the PATH; install it, as with 'apt-get install redis-server'",
          e);
    }
    atEnd = ProcessEnd.register(this::stop);
    try {
      configure(port, password);
      awaitAnswer();
    } catch (IOException | RuntimeException e) {
      close();
      throw new RunFailedException(program + " did not start: " + e.getMessage(), e);
    }
  }

  public URI address() {
    return address;
  }

  @Override
  public void close() {
    try (atEnd) {
      stop();
    }
  }

  /** On standard input, where other users cannot see the password. */
  private void configure(int port, String password) throws IOException {
    try (Writer settings = process.outputWriter(UTF_8)) {
      settings.write(
          """
          bind %s
          port %s
          requirepass %s
          save ""
          loglevel warning
          """
              .formatted(HOST, port, password));
    }
  }

  private void awaitAnswer() throws IOException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (true) {
      Optional<String> problem = RedisTableStore.problemWith(address);
      if (problem.isEmpty()) {
        return;
      } else if (!process.isAlive()) {
        throw new IOException(new String(process.getInputStream().readAllBytes(), UTF_8).strip());
      } else if (System.nanoTime() - deadline > 0) {
        throw new IOException(problem.get());
      }
      LockSupport.parkNanos(POLL.toNanos());
    }
  }

  private void stop() {
    process.destroyForcibly().onExit().join();
  }

  private static int freePort() {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return free.getLocalPort();
    } catch (IOException e) {
      throw new RunFailedException("no port on " + HOST + " is free for Redis", e);
    }
  }
}
