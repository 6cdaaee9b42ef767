package io.secstream.cli.internal.cluster;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The processes of a local cluster. Workers are their supervisors' concern. */
enum Daemon {
  ZOOKEEPER,
  NIMBUS,
  SUPERVISOR_1,
  SUPERVISOR_2,
  TRUSTED_SUPERVISOR,
  KAFKA,
  REDIS,
  TRUSTED_REDIS,
  KEY_MANAGER,
  HISTORY;

  private static final int SLOTS_PER_CLOUD_SUPERVISOR = 4;

  static Daemon named(String name) {
    return Arrays.stream(values())
        .filter(daemon -> daemon.toString().equals(name))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException(name + " is none of " + List.of(values())));
  }

  static List<Daemon> supervisors() {
    return List.of(SUPERVISOR_1, SUPERVISOR_2, TRUSTED_SUPERVISOR);
  }

  boolean isSupervisor() {
    return supervisors().contains(this);
  }

  boolean isTrusted() {
    return this == TRUSTED_SUPERVISOR || this == TRUSTED_REDIS || this == KEY_MANAGER;
  }

  String tier() {
    return isTrusted() ? "trusted" : "cloud";
  }

  /** The first port is for clients; the others are Kafka's controller or a supervisor's slots. */
  int portCount() {
    return switch (this) {
      case SUPERVISOR_1, SUPERVISOR_2 -> 1 + SLOTS_PER_CLOUD_SUPERVISOR;
      case TRUSTED_SUPERVISOR -> 1 + 2 * SLOTS_PER_CLOUD_SUPERVISOR;
      case KAFKA -> 2;
      default -> 1;
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
