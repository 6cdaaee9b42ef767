package io.secstream.cli.internal.cluster;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/** The command that starts each daemon, whose files are written by then. */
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
          case ZOOKEEPER -> java(daemon, 96, ZOOKEEPER_MAIN, files().zooKeeper().toString());
          case NIMBUS -> storm(daemon, 256, "org.apache.storm.daemon.nimbus.Nimbus");
          case SUPERVISOR_1, SUPERVISOR_2, TRUSTED_SUPERVISOR ->
              storm(daemon, 128, "org.apache.storm.daemon.supervisor.Supervisor");
          case KAFKA -> kafka();
          case REDIS, TRUSTED_REDIS -> List.of("redis-server", files().redis(daemon).toString());
          case KEY_MANAGER -> keys("serve");
          case HISTORY ->
              java(daemon, 256, MAIN, "history", "serve", "--config", files().history().toString());
        });
  }

  ProcessBuilder toInitKeys() throws IOException {
    return detached(Daemon.KEY_MANAGER, keys("init"));
  }

  /** Kafka's port accepts long before it serves, so its process makes this file. */
  Path kafkaReadyFile() {
    return layout.folderOf(Daemon.KAFKA).resolve("ready");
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
            .redirectOutput(ProcessBuilder.Redirect.appendTo(layout.outputOf(daemon).toFile()));
    Map<String, String> environment = builder.environment();
    environment.keySet().removeIf(name -> !INHERITED.matcher(name).matches());
    environment.put("MALLOC_ARENA_MAX", "2");
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    if (daemon.isSupervisor()) {
      environment.put("STORM_CONF_DIR", layout.confOf(daemon).toString());
      environment.put("STORM_EXT_CLASSPATH", ClassPath.ofStormWorker());
    }
    return builder;
  }

  private List<String> storm(Daemon daemon, int heapMb, String main) throws IOException {
    files().storm(daemon);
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
    String log = daemon.isSupervisor() ? "supervisor" : daemon.toString();
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of("-Xms32m", "-Xmx" + heapMb + "m", "-XX:+UseSerialGC", "-XX:MetaspaceSize=128m"));
    command.addAll(List.of("-XX:+ExitOnOutOfMemoryError", "-XX:-UsePerfData"));
    if (daemon != Daemon.KEY_MANAGER && daemon != Daemon.HISTORY) {
      // Only those two compute enough to repay the optimizing compiler.
      command.add("-XX:TieredStopAtLevel=1");
    }
    command.add("-Dfile.encoding=UTF-8");
    command.add(
        "-Djava.io.tmpdir=" + Files.createDirectories(layout.folderOf(daemon).resolve("tmp")));
    command.add("-Dstorm.log.dir=" + layout.logsOf(daemon));
    command.add("-Dlogfile.name=" + log + ".log");
    command.add("-Dlog4j.configurationFile=" + files().logging(daemon));
    command.addAll(List.of("-cp", layout.confOf(daemon) + File.pathSeparator + ClassPath.whole()));
    command.addAll(List.of(rest));
    return command;
  }

  private DaemonFiles files() {
    return new DaemonFiles(layout, endpoints);
  }
}
