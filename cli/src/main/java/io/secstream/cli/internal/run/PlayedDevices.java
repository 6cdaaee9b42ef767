package io.secstream.cli.internal.run;

import static java.util.Objects.requireNonNull;

import io.secstream.cli.internal.intake.Reading;
import io.secstream.device.internal.Draft;
import io.secstream.device.internal.Fleet;
import io.secstream.device.internal.StreamEncryptor;
import io.secstream.protocol.internal.keys.client.KeyServiceException;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.wire.Enrollee;
import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** The simulated devices of files, which follow their groups' rotations. Not thread-safe. */
final class PlayedDevices {
  private static final Duration BETWEEN_CHECKS = Duration.ofSeconds(1);

  private record Sender(String device, String stream) {}

  private final Deployment deployment;
  private final Rotation rotation;
  private final Map<Sender, DeviceBundle> fetched = new HashMap<>();
  private final Fleet fleet = new Fleet(this::bundleOf);
  private final Set<String> revoked = new TreeSet<>();
  private final Map<String, String> groups = new HashMap<>();
  private long checkedNanos = System.nanoTime();
  private Set<Long> activeKeySets = Set.of();

  PlayedDevices(Deployment deployment, Rotation rotation) {
    this.deployment = deployment;
    this.rotation = rotation;
  }

  /**
   * Gets, in one call, the bundles that these readings' devices lack.
   *
   * @return the envelopes that were open when a group rotated
   */
  List<Draft> prepare(List<Reading> readings) {
    Set<Long> before = activeKeySets;
    if (System.nanoTime() - checkedNanos > BETWEEN_CHECKS.toNanos()) {
      followRotationsIfAnswered();
    }
    fetched.clear();
    List<Sender> lacking =
        readings.stream()
            .map(PlayedDevices::senderOf)
            .filter(
                sender ->
                    !fleet.isRunning(sender.device(), sender.stream())
                        && !revoked.contains(sender.device()))
            .distinct()
            .toList();
    if (!lacking.isEmpty()) {
      Iterator<Optional<DeviceBundle>> bundles =
          deployment.bundlesOf(lacking.stream().map(this::enrollee).toList()).iterator();
      for (Sender sender : lacking) {
        bundles
            .next()
            .ifPresentOrElse(
                bundle -> fetched.put(sender, bundle), () -> revoked.add(sender.device()));
      }
    }
    return activeKeySets.equals(before) ? List.of() : flush(stream -> true);
  }

  boolean isRevoked(Reading reading) {
    return !revoked.isEmpty() && revoked.contains(senderOf(reading).device());
  }

  /** Returns the envelopes that the reading completes. */
  List<Draft> add(Reading reading) {
    return fleet.add(reading.contract(), reading.values());
  }

  List<Draft> flush(Predicate<String> streams) {
    return fleet.flush(streams);
  }

  void followRotations() {
    activeKeySets = Set.copyOf(deployment.describe().getActiveKeySetsList());
    fleet.retain(activeKeySets);
    checkedNanos = System.nanoTime();
  }

  /** Those that the files name. */
  Set<String> revoked() {
    return revoked;
  }

  /** As real devices do, these work on from their bundles while the key manager is away. */
  private void followRotationsIfAnswered() {
    try {
      followRotations();
    } catch (KeyServiceException e) {
      if (e.reason() != KeyServiceException.Reason.UNAVAILABLE) {
        throw e;
      }
      checkedNanos = System.nanoTime();
    }
  }

  private DeviceBundle bundleOf(String device, String stream) {
    return requireNonNull(fetched.get(new Sender(device, stream)));
  }

  private Enrollee enrollee(Sender sender) {
    String group =
        rotation.groupCount() == 1
            ? ""
            : groups.computeIfAbsent(sender.device(), first -> rotation.group(groups.size()));
    return Enrollee.newBuilder()
        .setName(sender.device())
        .setGroup(group)
        .addStreams(sender.stream())
        .build();
  }

  private static Sender senderOf(Reading reading) {
    return new Sender(
        StreamEncryptor.deviceName(reading.contract(), reading.values()),
        reading.contract().stream());
  }
}
