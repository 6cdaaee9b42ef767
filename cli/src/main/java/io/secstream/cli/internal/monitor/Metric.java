package io.secstream.cli.internal.monitor;

import java.util.List;
import java.util.Locale;

/**
 * Every metric. Its public name is its own in lower case after "secstream_", and is kept for good.
 */
enum Metric {
  REACHABLE("service", "1 if kafka, nimbus, the key manager or the MQTT broker answers"),
  READINGS_TOTAL("app", "Readings that reached the cloud, repeats only once"),
  LATE_TOTAL("app", "Readings that at least one query or vertex missed"),
  DUPLICATES_TOTAL("app", "Repeats that were dropped"),
  UNUSABLE_TOTAL("app", "Records that the cloud rejected"),
  DECRYPTIONS_TOTAL("app", "Decryptions in the trusted tier"),
  REENCRYPTIONS_TOTAL("app", "Rows and device states that came to be re-encrypted"),
  POOL_DEPTH("app", "Rows that the trusted tier can re-encrypt from precomputed randomness"),
  WATERMARK_SECONDS("app", "The Unix time up to which results are out"),
  HELD_UP("app", "1 if a stage cannot go on"),
  LAG_OFFSETS("app,stage", "Offsets that a stage has yet to commit"),
  WORKERS("app,tier", "Storm workers with a slot, or copies that run apart"),
  KEY_AGE_SECONDS("app,group", "The age of a group's newest epoch"),
  KEY_ROTATION_DUE("app,group", "1 if a group is due to be rotated"),
  KEY_STRAGGLERS("app,group", "Devices that may still send under an earlier epoch"),
  COPY_PARTITIONS("app", "Trusted partitions that this copy runs"),
  COPY_PARTITIONS_HELD_UP("app", "Those of them that cannot go on"),
  GATEWAY_MESSAGES_TOTAL("outcome", "Messages that this gateway carried, refused or dropped");

  private static final String COUNTER_SUFFIX = "_TOTAL";

  private final String labels;
  private final String help;

  Metric(String labels, String help) {
    this.labels = labels;
    this.help = help;
  }

  boolean isCounter() {
    return name().endsWith(COUNTER_SUFFIX);
  }

  /** Prometheus's client adds a counter's suffix by itself. */
  String stem() {
    return "secstream_" + name().replace(COUNTER_SUFFIX, "").toLowerCase(Locale.ROOT);
  }

  List<String> labels() {
    return List.of(labels.split(",", -1));
  }

  String help() {
    return help;
  }
}
