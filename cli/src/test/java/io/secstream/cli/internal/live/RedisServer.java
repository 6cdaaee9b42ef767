package io.secstream.cli.internal.live;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.runtime.internal.table.RedisTableStore;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import redis.clients.jedis.Jedis;

/** A real redis-server on loopback, which keeps nothing on disk. */
public final class RedisServer implements AutoCloseable {
  private final Path directory;
  private final int port;
  private Process process;

  public RedisServer(Path directory) throws IOException, InterruptedException {
    this.directory = Files.createDirectories(directory);
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    start();
  }

  public URI address() {
    return URI.create("redis://127.0.0.1:" + port);
  }

  public void start() throws IOException, InterruptedException {
    Path log = directory.resolve("redis.log");
    process =
        new ProcessBuilder("redis-server", "--bind", "127.0.0.1", "--port", "" + port, "--save", "")
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    while (RedisTableStore.problemWith(address()).isPresent()) {
      assertThat(process.isAlive()).as(Files.readString(log)).isTrue();
      Thread.sleep(20);
    }
  }

  /** With one byte, Redis refuses every write. Zero lifts the limit. */
  public void limitMemory(int bytes) {
    try (Jedis redis = new Jedis(address())) {
      redis.configSet("maxmemory", "" + bytes);
    }
  }

  /** Every key's name, field and value, a byte to a character. */
  public List<String> contents() {
    List<String> all = new ArrayList<>();
    try (Jedis redis = new Jedis(address())) {
      for (String key : redis.keys("*")) {
        all.add(key);
        redis
            .hgetAll(key.getBytes(UTF_8))
            .forEach(
                (field, value) ->
                    all.add(new String(field, ISO_8859_1) + new String(value, ISO_8859_1)));
      }
    }
    return all;
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
