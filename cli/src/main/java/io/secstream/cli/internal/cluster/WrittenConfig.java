package io.secstream.cli.internal.cluster;

import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.protocol.internal.keys.client.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The configuration file of a local cluster. A copy of the last one tells ours from the user's. */
record WrittenConfig(ClusterLayout layout) {
  private static final String HEADER = "# Written by 'secstream cluster up'. It holds passwords.\n";

  /** Refuses a file that was there before the first start. */
  void requireOurs() {
    if (Files.exists(layout.config()) && Files.notExists(copy())) {
      throw new UsageException(
          layout.config()
              + " was not written by 'cluster up', and would be overwritten; give --config another file");
    }
  }

  /** Leaves a file that the user has edited alone, as long as it can stay right. */
  void write(Endpoints endpoints, List<Daemon> daemons) throws IOException {
    String text = HEADER + Yaml.of(sections(endpoints, daemons));
    if (Files.exists(layout.config()) && Files.mismatch(layout.config(), copy()) >= 0) {
      if (!text.equals(Files.readString(copy()))) {
        throw new UsageException(
            layout.config()
                + " has been edited, and the cluster's addresses have changed; move it away, and start again");
      }
      return;
    }
    PrivateFiles.writeText(copy(), text);
    PrivateFiles.writeText(layout.config(), text);
  }

  private Map<String, Object> sections(Endpoints endpoints, List<Daemon> daemons) {
    Map<String, Object> sections = new TreeMap<>();
    sections.put("kafka", Map.of("bootstrap.servers", endpoints.kafkaAddress()));
    sections.put(
        "storm",
        new TreeMap<>(
            Map.of(
                "nimbus.seeds",
                List.of(Endpoints.HOST),
                "nimbus.thrift.port",
                endpoints.port(Daemon.NIMBUS))));
    Map<String, String> redis = new TreeMap<>();
    for (Daemon server : List.of(Daemon.REDIS, Daemon.TRUSTED_REDIS)) {
      if (daemons.contains(server)) {
        redis.put(
            server.tier(),
            "redis://:%s@%s:%s"
                .formatted(endpoints.password(server), Endpoints.HOST, endpoints.port(server)));
      }
    }
    sections.put("redis", redis);
    Map<String, String> keys = new TreeMap<>();
    keys.put("url", "https://" + Endpoints.HOST + ":" + endpoints.port(Daemon.KEY_MANAGER));
    keys.put("master_key_file", layout.keys().resolve("master.key").toString());
    for (String folder : List.of("store", "operator", "trusted")) {
      keys.put(folder, layout.keys().resolve(folder).toString());
    }
    sections.put("keys", keys);
    // Even without the service, since the usual port may be that of another cluster's.
    sections.put("history", Map.of("url", endpoints.historyUrl()));
    return sections;
  }

  Path copy() {
    return layout.records().resolve("written.yaml");
  }
}
