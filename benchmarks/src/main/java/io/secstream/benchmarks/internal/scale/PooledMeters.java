package io.secstream.benchmarks.internal.scale;

import com.google.protobuf.ByteString;
import io.secstream.benchmarks.internal.harness.StreamRecords;
import io.secstream.benchmarks.internal.pipeline.MeterLoad;
import io.secstream.cli.internal.run.Deployment;
import io.secstream.crypto.key.AesSiv;
import io.secstream.device.internal.Draft;
import io.secstream.device.internal.SharedCiphers;
import io.secstream.device.internal.StreamEncryptor;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.keys.ingress.TagKey;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.EncryptedReading;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Meters that take their loads from one pool of Paillier ciphertexts, since encrypting each reading
 * would take half an hour. All else in a record is the meter's own.
 */
final class PooledMeters implements Meters {
  private static final SecureRandom RANDOM = new SecureRandom();

  private record Device(ByteString pseudonym, ByteString boot, ByteString name, TagKey tagKey) {}

  private final DeviceContract contract;
  private final int namePlace;
  private final List<Device> devices;
  private final long[] sequences;

  /** The first meter's reading of each kind's each level. */
  private final List<EncryptedReading> pool;

  PooledMeters(Deployment deployment, DeviceContract contract, int count) {
    this.contract = contract;
    namePlace =
        IntStream.range(0, contract.columns().size())
            .filter(place -> contract.columns().get(place).key().scheme() == Scheme.DET)
            .findFirst()
            .orElseThrow();
    DeviceBundle first = Meters.enrol(deployment, 1, bundle -> bundle).get(0);
    pool = encryptEveryLevel(new StreamEncryptor(first, contract, new SharedCiphers()));
    Column.Single column = (Column.Single) contract.columns().get(namePlace);
    AesSiv names = new AesSiv(first.keys().get(column.key()));
    devices =
        Meters.enrol(
            deployment,
            count,
            bundle ->
                new Device(
                    bundle.pseudonym(),
                    newBoot(),
                    ByteString.copyFrom(
                        names.encrypt(
                            column.codec().encode(Value.from(bundle.name())), new byte[0])),
                    bundle.tagKey(contract.stream())));
    sequences = new long[count];
  }

  @Override
  public ProducerRecord<byte[], byte[]> next(int meter, int minute) {
    Device device = devices.get(meter);
    EncryptedReading.Builder reading =
        pool.get(meter % KINDS * MeterLoad.LEVELS + MeterLoad.level(meter, minute)).toBuilder()
            .setDevice(device.pseudonym())
            .setBoot(device.boot())
            .setSequence(sequences[meter]++)
            .setPaneStartMillis(contract.paneStartMillis(HourlySum.timeMillis(minute)))
            .setColumns(namePlace, device.name());
    Topic topic = contract.topic();
    return new ProducerRecord<>(
        topic.name(),
        Envelopes.partitionOf(device.pseudonym(), topic.partitions()),
        null,
        device.tagKey().tag(Envelopes.reading(reading)));
  }

  private static List<EncryptedReading> encryptEveryLevel(StreamEncryptor first) {
    List<Draft> drafts = new ArrayList<>();
    for (int kind = 0; kind < KINDS; kind++) {
      for (int level = 0; level < MeterLoad.LEVELS; level++) {
        Map<String, Object> reading =
            MeterLoad.reading(0, HourlySum.timeMillis(0), MeterLoad.watts(kind, level));
        drafts.add(first.draft(first.contract().inFieldOrder(reading)));
      }
    }
    return Draft.encrypt(drafts).stream().map(StreamRecords::readingIn).toList();
  }

  private static ByteString newBoot() {
    byte[] boot = new byte[Envelopes.BOOT_BYTES];
    RANDOM.nextBytes(boot);
    return ByteString.copyFrom(boot);
  }
}
