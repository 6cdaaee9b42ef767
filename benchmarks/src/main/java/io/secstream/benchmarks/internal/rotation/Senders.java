package io.secstream.benchmarks.internal.rotation;

import com.google.protobuf.ByteString;
import io.secstream.benchmarks.internal.harness.StreamRecords;
import io.secstream.cli.internal.run.Deployment;
import io.secstream.cli.internal.run.Rotation;
import io.secstream.device.internal.Draft;
import io.secstream.device.internal.Outgoing;
import io.secstream.device.internal.SharedCiphers;
import io.secstream.device.internal.StreamEncryptor;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.keys.ingress.TagKey;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.protocol.internal.wire.Enrollee;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * The devices of one stream. Each encrypts a few values whenever its group has a new epoch, and
 * sends those again and again under new sequence numbers.
 */
final class Senders {
  static final int NAMES = 10;

  /** Every name has as many devices in each group, whether there are 1, 2, 5 or 10 of those. */
  static final int DEVICES = NAMES * 10;

  static final int VALUES_PER_DEVICE = 2;

  private final Deployment deployment;
  private final DeviceContract contract;
  private final Rotation groups;
  private final Enrollee[] enrollees = new Enrollee[DEVICES];
  private final TagKey[] tagKeys = new TagKey[DEVICES];
  private final long[] sequences = new long[DEVICES];
  private final EncryptedReading[][] encrypted = new EncryptedReading[DEVICES][VALUES_PER_DEVICE];

  Senders(Deployment deployment, Rotation groups) {
    this.deployment = deployment;
    this.contract = deployment.plan().contract(MinuteSums.STREAM);
    this.groups = groups;
    enrolEvenly();
    groups.groups().forEach(this::encryptUnderActiveEpoch);
  }

  static String nameOf(int device) {
    return "name-" + device * NAMES / DEVICES;
  }

  static long valueOf(int device, int choice) {
    return new SplittableRandom((long) device * VALUES_PER_DEVICE + choice)
        .nextLong(MinuteSums.MAX_VALUE);
  }

  /** Has a group's devices fetch their bundles, and encrypt their values under those. */
  void encryptUnderActiveEpoch(String group) {
    List<Integer> members =
        IntStream.range(0, DEVICES)
            .filter(device -> groups.group(device).equals(group))
            .boxed()
            .toList();
    Iterator<DeviceBundle> bundles = bundlesOf(members).iterator();
    SharedCiphers ciphers = new SharedCiphers();
    List<Draft> drafts = new ArrayList<>();
    for (int device : members) {
      DeviceBundle bundle = bundles.next();
      tagKeys[device] = bundle.tagKey(contract.stream());
      StreamEncryptor encryptor = new StreamEncryptor(bundle, contract, ciphers);
      for (int choice = 0; choice < VALUES_PER_DEVICE; choice++) {
        Map<String, Object> reading =
            MinuteSums.reading(bundle.name(), nameOf(device), valueOf(device, choice));
        drafts.add(encryptor.draft(contract.inFieldOrder(reading)));
      }
    }
    Iterator<Outgoing> sent = Draft.encrypt(drafts).iterator();
    members.forEach(
        device -> Arrays.setAll(encrypted[device], choice -> StreamRecords.readingIn(sent.next())));
  }

  /** The device's next reading, of its {@link #valueOf value}. */
  ProducerRecord<byte[], byte[]> next(int device, int choice, int minute) {
    EncryptedReading.Builder reading =
        encrypted[device][choice].toBuilder()
            .setSequence(sequences[device]++)
            .setPaneStartMillis(MinuteSums.startMillis(minute));
    return new ProducerRecord<>(
        contract.topic().name(),
        partitionOf(reading.getDevice()),
        null,
        tagKeys[device].tag(Envelopes.reading(reading)));
  }

  /**
   * Pseudonyms are random, and the fullest partition decides a run's time. So names are tried until
   * each device is on a fixed partition, which gives every app the same load.
   */
  private void enrolEvenly() {
    List<Integer> unplaced = IntStream.range(0, DEVICES).boxed().toList();
    for (int attempt = 0; !unplaced.isEmpty(); attempt++) {
      for (int device : unplaced) {
        enrollees[device] =
            Enrollee.newBuilder()
                .setName("device-" + device + "-" + attempt)
                .setGroup(groups.group(device))
                .build();
      }
      Iterator<DeviceBundle> bundles = bundlesOf(unplaced).iterator();
      List<Integer> misplaced = new ArrayList<>();
      for (int device : unplaced) {
        int wanted = (device + device * NAMES / DEVICES) % contract.topic().partitions();
        if (partitionOf(bundles.next().pseudonym()) != wanted) {
          misplaced.add(device);
        }
      }
      unplaced = misplaced;
    }
  }

  private List<DeviceBundle> bundlesOf(List<Integer> devices) {
    return deployment.bundlesOf(devices.stream().map(device -> enrollees[device]).toList()).stream()
        .map(Optional::orElseThrow)
        .toList();
  }

  private int partitionOf(ByteString pseudonym) {
    return Envelopes.partitionOf(pseudonym, contract.topic().partitions());
  }
}
