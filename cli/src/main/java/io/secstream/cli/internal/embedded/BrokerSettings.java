package io.secstream.cli.internal.embedded;

import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.utils.Utils;

/** The configuration of a lone broker that shares a small heap and a few cores with Storm. */
record BrokerSettings(Path logs, InetSocketAddress broker, InetSocketAddress controller) {
  static final int NODE_ID = 1;
  static final String CONTROLLER_LISTENER = "CONTROLLER";

  private static final int MIB = 1 << 20;

  String brokerAddress() {
    return hostAndPort(broker);
  }

  Map<String, Object> toMap() {
    String controllerAddress = hostAndPort(controller);
    Map<String, Object> settings = new HashMap<>();
    settings.put("process.roles", "broker,controller");
    settings.put("node.id", NODE_ID);
    settings.put(
        "listeners",
        "PLAINTEXT://%s,%s://%s"
            .formatted(brokerAddress(), CONTROLLER_LISTENER, controllerAddress));
    settings.put("controller.listener.names", CONTROLLER_LISTENER);
    settings.put("controller.quorum.voters", NODE_ID + "@" + controllerAddress);
    settings.put("log.dirs", logs.toString());

    settings.put("auto.create.topics.enable", false);
    settings.put("log.retention.ms", -1L);
    // Deleted records keep their disk until this check, which is otherwise five minutes away.
    settings.put("log.retention.check.interval.ms", 1000L);
    // An 8 MiB record, with room for its key and its batch's header.
    settings.put("message.max.bytes", 9 * MIB);

    // One node holds one copy, and each further internal partition would slow the start.
    settings.put("offsets.topic.replication.factor", (short) 1);
    settings.put("offsets.topic.num.partitions", 1);
    settings.put("transaction.state.log.replication.factor", (short) 1);
    settings.put("transaction.state.log.min.isr", 1);
    settings.put("transaction.state.log.num.partitions", 1);

    // Waits that pay off only among many brokers and clients.
    settings.put("group.initial.rebalance.delay.ms", 0);
    settings.put("group.coordinator.append.linger.ms", 0);
    settings.put("add.partitions.to.txn.retry.backoff.ms", 1);
    settings.put("controller.quorum.append.linger.ms", 0);
    settings.put("broker.heartbeat.interval.ms", 500);
    settings.put("metadata.max.idle.interval.ms", 0);

    // The cleaner alone would take 128 MiB of heap, and each partition maps two index files.
    settings.put("log.cleaner.dedupe.buffer.size", 4L * MIB);
    settings.put("log.index.size.max.bytes", MIB);
    settings.put("log.segment.bytes", 256 * MIB);
    settings.put("num.network.threads", 2);
    settings.put("num.io.threads", 4);
    settings.put("background.threads", 2);
    settings.put("group.coordinator.threads", 1);
    settings.put("metric.reporters", "");
    // Left to the system, which grows them; Kafka's fixed 100 KiB throttles large fetches.
    settings.put("socket.send.buffer.bytes", -1);
    settings.put("socket.receive.buffer.bytes", -1);
    return settings;
  }

  private static String hostAndPort(InetSocketAddress address) {
    return Utils.formatAddress(address.getAddress().getHostAddress(), address.getPort());
  }
}
