package io.secstream.history.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A real PostgreSQL on loopback, started once for all tests and stopped when they end. */
public final class Postgres {
  private static Postgres running;

  private final Path programs = findPrograms();
  private final String password = UUID.randomUUID().toString();
  private final Path folder;
  private final int port;
  private int databases;

  private Postgres() throws IOException, InterruptedException {
    folder = Files.createTempDirectory("secstream-postgres");
    Path secret = Files.writeString(folder.resolve("password"), password);
    if (isRoot()) {
      Files.setOwner(
          folder,
          folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
    }
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    Process init =
        start(
            "initdb",
            "-D",
            "data",
            "-U",
            "tester",
            "-A",
            "scram-sha-256",
            "--pwfile",
            secret.toString(),
            "-E",
            "UTF8",
            "--no-locale",
            "--no-sync");
    assertThat(init.waitFor()).as(log()).isZero();
    Process server =
        start(
            "postgres",
            "-D",
            "data",
            "-h",
            "127.0.0.1",
            "-p",
            Integer.toString(port),
            "-k",
            "",
            "-c",
            "fsync=off");
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(server)));
    while (!answers()) {
      assertThat(server.isAlive()).as(log()).isTrue();
      Thread.sleep(50);
    }
  }

  /** The JDBC URL of an empty database. */
  public static synchronized String newDatabase() {
    try {
      if (running == null) {
        running = new Postgres();
      }
      String name = "history" + ++running.databases;
      try (Connection connection = DriverManager.getConnection(running.urlOf("postgres"));
          Statement statement = connection.createStatement()) {
        statement.execute("CREATE DATABASE " + name);
      }
      return running.urlOf(name);
    } catch (IOException | InterruptedException | SQLException e) {
      throw new IllegalStateException("PostgreSQL did not start; scripts/test installs it", e);
    }
  }

  /** What {@code pg_dump} gives, in which bytes are hexadecimal. */
  public static String dump(String url) throws IOException, InterruptedException {
    ProcessBuilder command =
        new ProcessBuilder(
                running.programs.resolve("pg_dump").toString(), url.substring("jdbc:".length()))
            .redirectErrorStream(true);
    Process dump = command.start();
    String text = new String(dump.getInputStream().readAllBytes(), UTF_8);
    assertThat(dump.waitFor()).isZero();
    return text;
  }

  private String urlOf(String database) {
    return "jdbc:postgresql://127.0.0.1:"
        + port
        + "/"
        + database
        + "?user=tester&password="
        + password;
  }

  private boolean answers() {
    try (Connection connection = DriverManager.getConnection(urlOf("postgres"))) {
      return connection.isValid(1);
    } catch (SQLException e) {
      return false;
    }
  }

  /** PostgreSQL refuses to run as root. */
  private Process start(String program, String... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(
            isRoot()
                ? List.of("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups")
                : List.of());
    command.add(programs.resolve(program).toString());
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command)
        .directory(folder.toFile())
        .redirectErrorStream(true)
        .redirectOutput(folder.resolve("log").toFile())
        .start();
  }

  private void stop(Process server) {
    server.destroy();
    try {
      if (!server.waitFor(10, TimeUnit.SECONDS)) {
        server.descendants().forEach(ProcessHandle::destroyForcibly);
        server.destroyForcibly().waitFor();
      }
      try (Stream<Path> files = Files.walk(folder)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private String log() throws IOException {
    return Files.readString(folder.resolve("log")).replace("%", "%%");
  }

  private static boolean isRoot() {
    return System.getProperty("user.name").equals("root");
  }

  /** Debian keeps the server's programs off the path. */
  private static Path findPrograms() {
    Stream<Path> debian =
        Stream.ofNullable(Path.of("/usr/lib/postgresql").toFile().listFiles())
            .flatMap(Stream::of)
            .map(version -> version.toPath().resolve("bin"));
    return Stream.concat(debian, Stream.of(System.getenv("PATH").split(":")).map(Path::of))
        .filter(bin -> Files.isExecutable(bin.resolve("initdb")))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalStateException("there is no initdb; scripts/test installs PostgreSQL"));
  }
}
