package io.secstream.cli.internal.command;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.secstream.cli.internal.cluster.ClusterLayout;
import io.secstream.cli.internal.cluster.ProcessCluster;
import io.secstream.cli.internal.cluster.ProcessCluster.DaemonState;
import io.secstream.cli.internal.config.ConfigOption;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code secstream cluster}. */
@Command(
    name = "cluster",
    description = "Runs a local cluster of separate processes, for trying and testing.")
public final class ClusterCommand {

  private static final String ROW = "%-19s %-8s %-6s %-8s %s";

  @Spec private CommandSpec command;

  @Command(
      name = "up",
      description = "Starts the processes that do not run, and writes the configuration.")
  void up(@Mixin ConfigOption config) {
    PrintWriter err = command.commandLine().getErr();
    List<String> started = clusterOf(config).up(warning -> err.println("warning: " + warning));
    print(
        (started.isEmpty()
                ? "Every process was running."
                : "Started " + String.join(", ", started) + ".")
            + "\nThe configuration is in "
            + config.file()
            + ".");
  }

  @Command(name = "status", description = "Shows which processes run.")
  void status(
      @Mixin ConfigOption config,
      @Option(names = "--json", description = "Prints JSON in place of a table.") boolean json)
      throws IOException {
    List<DaemonState> daemons = clusterOf(config).status();
    if (json) {
      print(toJson(daemons));
    } else {
      print(
          daemons.isEmpty()
              ? neverStarted(config)
              : toTable(daemons) + "\nThe files are in " + rootOf(config) + ".");
    }
  }

  @Command(name = "down", description = "Ends every process, and keeps the data, keys and apps.")
  void down(@Mixin ConfigOption config) {
    ProcessCluster cluster = clusterOf(config);
    cluster.down();
    print(
        cluster.status().isEmpty()
            ? neverStarted(config)
            : "The cluster is down. Its files stay in " + rootOf(config) + ".");
  }

  private static ProcessCluster clusterOf(ConfigOption config) {
    Path root = rootOf(config);
    return new ProcessCluster(
        new ClusterLayout(root.resolve("cloud"), root.resolve("trusted"), config.file()));
  }

  private static Path rootOf(ConfigOption config) {
    return Path.of(config.file().toAbsolutePath().normalize() + ".d");
  }

  private static String neverStarted(ConfigOption config) {
    return "No local cluster has been started for " + config.file() + ".";
  }

  private static String toTable(List<DaemonState> daemons) {
    var table =
        new StringJoiner("\n").add(ROW.formatted("process", "tier", "port", "pid", "workers"));
    for (DaemonState daemon : daemons) {
      Object pid = daemon.pid().isPresent() ? daemon.pid().getAsLong() : "down";
      String workers =
          daemon.workers().stream().map(String::valueOf).collect(Collectors.joining(" "));
      table.add(
          ROW.formatted(daemon.name(), daemon.tier(), daemon.port(), pid, workers).stripTrailing());
    }
    return table.toString();
  }

  private static String toJson(List<DaemonState> daemons) throws IOException {
    var text = new StringWriter();
    try (JsonGenerator json = new JsonFactory().createGenerator(text).useDefaultPrettyPrinter()) {
      json.writeStartObject();
      json.writeBooleanField(
          "up", !daemons.isEmpty() && daemons.stream().allMatch(each -> each.pid().isPresent()));
      json.writeArrayFieldStart("processes");
      for (DaemonState daemon : daemons) {
        json.writeStartObject();
        json.writeStringField("name", daemon.name());
        json.writeStringField("tier", daemon.tier());
        json.writeNumberField("port", daemon.port());
        json.writeObjectField("pid", daemon.pid().isPresent() ? daemon.pid().getAsLong() : null);
        json.writeFieldName("workers");
        long[] workers = daemon.workers().stream().mapToLong(Long::longValue).toArray();
        json.writeArray(workers, 0, workers.length);
        json.writeStringField("logs", daemon.logs().toString());
        json.writeEndObject();
      }
      json.writeEndArray();
      json.writeEndObject();
    }
    return text.toString();
  }

  private void print(String text) {
    StandardOutput.deliver(text, command.commandLine().getOut());
  }
}
