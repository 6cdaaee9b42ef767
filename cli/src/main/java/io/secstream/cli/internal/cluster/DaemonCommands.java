package io.secstream.cli.internal.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.secstream.protocol.internal.keys.client.PrivateFiles;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;

/** Writes a daemon's own configuration files, and gives the command that starts it. */
record DaemonCommands(ClusterLayout layout, Endpoints endpoints) {
  private static final String MAIN = "io.secstream.cli.internal.Main";
  private static final String ZOOKEEPER_MAIN =
      "org.apache.storm.shade.org.apache.zookeeper.server.ZooKeeperServerMain";

  /** Any other variable may hold a secret of the user's. */
  private static final Pattern INHERITED =
      Pattern.compile(
          "PATH|HOME|USER|TZ|LANG|LC_.+|LD_LIBRARY_PATH|JAVA_TOOL_OPTIONS|SECSTREAM_BACKEND");

  static Optional<Path> installed(String program) {
    return Pattern.compile(File.pathSeparator)
        .splitAsStream(Objects.requireNonNullElse(System.getenv("PATH"), ""))
        .map(folder -> Path.of(folder, program).toAbsolutePath())
        .filter(Files::isExecutable)
        .findFirst();
  }

  ProcessBuilder toStart(Daemon daemon) throws IOException {
    return detached(
        daemon,
        switch (daemon) {
          case ZOOKEEPER -> java(daemon, 96, ZOOKEEPER_MAIN, zooKeeperFile().toString());
          case NIMBUS -> storm(daemon, 256, "org.apache.storm.daemon.nimbus.Nimbus");
          case SUPERVISOR_1, SUPERVISOR_2, TRUSTED_SUPERVISOR ->
              storm(daemon, 128, "org.apache.storm.daemon.supervisor.Supervisor");
          case KAFKA -> kafka();
          case REDIS, TRUSTED_REDIS -> List.of("redis-server", redisFile(daemon).toString());
          case KEY_MANAGER -> keys("serve");
        });
  }

  ProcessBuilder toInitKeys() throws IOException {
    return detached(Daemon.KEY_MANAGER, keys("init"));
  }

  /** Kafka's port accepts long before it serves, so its process makes this file. */
  Path kafkaReadyFile() {
    return layout.folderOf(Daemon.KAFKA).resolve("ready");
  }

  /** What the process prints, which for a failure at its start is often all there is. */
  Path outputOf(Daemon daemon) {
    return layout.logsOf(daemon).resolve(daemon + ".out");
  }

  private ProcessBuilder detached(Daemon daemon, List<String> command) throws IOException {
    Files.createDirectories(layout.logsOf(daemon));
    List<String> words = new ArrayList<>(command);
    // Out of reach of the terminal's signals. Both become the program, so the id stays.
    words.add(0, installed("setsid").isPresent() ? "setsid" : "nohup");
    var builder =
        new ProcessBuilder(words)
            .directory(layout.folderOf(daemon).toFile())
            .redirectInput(new File("/dev/null"))
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(outputOf(daemon).toFile()));
    Map<String, String> environment = builder.environment();
    environment.keySet().removeIf(name -> !INHERITED.matcher(name).matches());
    environment.put("MALLOC_ARENA_MAX", "2");
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    if (Daemon.supervisors().contains(daemon)) {
      environment.put("STORM_CONF_DIR", confOf(daemon).toString());
      environment.put("STORM_EXT_CLASSPATH", ClassPath.ofStormWorker());
    }
    return builder;
  }

  private List<String> storm(Daemon daemon, int heapMb, String main) throws IOException {
    PrivateFiles.writeText(
        confOf(daemon).resolve("storm.yaml"),
        Yaml.of(new StormSettings(layout, endpoints).of(daemon)));
    if (daemon != Daemon.NIMBUS) {
      copyResource("worker.xml", layout.folderOf(daemon).resolve("log4j2"));
    }
    return java(daemon, heapMb, "-Dstorm.home=" + layout.folderOf(daemon), main);
  }

  private List<String> kafka() throws IOException {
    Files.deleteIfExists(kafkaReadyFile());
    List<Integer> ports = endpoints.ports(Daemon.KAFKA);
    return java(
        Daemon.KAFKA,
        384,
        KafkaProcess.class.getName(),
        layout.dataOf(Daemon.KAFKA).toString(),
        ports.get(0).toString(),
        ports.get(1).toString(),
        kafkaReadyFile().toString());
  }

  private List<String> keys(String command) throws IOException {
    return java(
        Daemon.KEY_MANAGER, 512, MAIN, "keys", command, "--config", layout.config().toString());
  }

  private List<String> java(Daemon daemon, int heapMb, String... rest) throws IOException {
    String log = Daemon.supervisors().contains(daemon) ? "supervisor" : daemon.toString();
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of("-Xms32m", "-Xmx" + heapMb + "m", "-XX:+UseSerialGC", "-XX:MetaspaceSize=128m"));
    command.addAll(List.of("-XX:+ExitOnOutOfMemoryError", "-XX:-UsePerfData", "-Xshare:auto"));
    if (daemon != Daemon.KEY_MANAGER) {
      // Only the key manager computes enough to repay the optimizing compiler.
      command.add("-XX:TieredStopAtLevel=1");
    }
    command.add("-Dfile.encoding=UTF-8");
    command.add(
        "-Djava.io.tmpdir=" + Files.createDirectories(layout.folderOf(daemon).resolve("tmp")));
    command.add("-Dstorm.log.dir=" + layout.logsOf(daemon));
    command.add("-Dlogfile.name=" + log + ".log");
    command.add("-Dlog4j.configurationFile=" + copyResource("daemon.xml", confOf(daemon)));
    command.addAll(List.of("-cp", confOf(daemon) + File.pathSeparator + ClassPath.whole()));
    command.addAll(List.of(rest));
    return command;
  }

  private Path zooKeeperFile() throws IOException {
    var settings = new Properties();
    settings.setProperty("dataDir", layout.dataOf(Daemon.ZOOKEEPER).toString());
    settings.setProperty("clientPortAddress", Endpoints.HOST);
    settings.setProperty("clientPort", String.valueOf(endpoints.port(Daemon.ZOOKEEPER)));
    // A session may last twenty ticks.
    settings.setProperty("tickTime", String.valueOf(StormSettings.TIMEOUT_SECONDS * 1000 / 20));
    settings.setProperty("maxClientCnxns", "0");
    settings.setProperty("preAllocSize", "256");
    settings.setProperty("admin.enableServer", "false");
    Path file = Files.createDirectories(confOf(Daemon.ZOOKEEPER)).resolve("zoo.cfg");
    try (OutputStream out = Files.newOutputStream(file)) {
      settings.store(out, null);
    }
    return file;
  }

  /** The cloud's holds only what workers can build again; the trusted one must lose nothing. */
  private Path redisFile(Daemon daemon) throws IOException {
    return PrivateFiles.writeText(
        confOf(daemon).resolve("redis.conf"),
        """
        bind %s
        port %s
        requirepass %s
        save ""
        appendonly %s
        """
            .formatted(
                Endpoints.HOST,
                endpoints.port(daemon),
                endpoints.password(daemon),
                daemon.isTrusted() ? "yes" : "no"));
  }

  private Path confOf(Daemon daemon) {
    return layout.folderOf(daemon).resolve("conf");
  }

  private static Path copyResource(String name, Path folder) throws IOException {
    try (InputStream resource = requireNonNull(DaemonCommands.class.getResourceAsStream(name))) {
      return PrivateFiles.writeText(
          folder.resolve(name), new String(resource.readAllBytes(), UTF_8));
    }
  }
}
