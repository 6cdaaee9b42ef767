package io.secstream.benchmarks.internal.scale;

import io.secstream.benchmarks.internal.pipeline.MeterLoad;
import io.secstream.cli.internal.run.Deployment;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.wire.Enrollee;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;

/** A fleet of enrolled meters, each with its own name, pseudonym, tag key, boot and sequence. */
interface Meters {
  /**
   * Meters this far apart draw on the same levels, in another order, which keeps Paillier's pool
   * small.
   */
  int KINDS = 32;

  int ENROLLED_AT_ONCE = 1000;

  /** The meter's next reading. */
  ProducerRecord<byte[], byte[]> next(int meter, int minute);

  static long watts(int meter, int minute) {
    return MeterLoad.watts(meter % KINDS, MeterLoad.level(meter, minute));
  }

  /** Has the key manager make each meter's bundle, and returns what {@code boot} makes of them. */
  static <T> List<T> enrol(Deployment deployment, int count, Function<DeviceBundle, T> boot) {
    List<T> booted = new ArrayList<>(count);
    for (int first = 0; first < count; first += ENROLLED_AT_ONCE) {
      List<Enrollee> some =
          IntStream.range(first, Math.min(count, first + ENROLLED_AT_ONCE))
              .mapToObj(meter -> Enrollee.newBuilder().setName(MeterLoad.name(meter)).build())
              .toList();
      deployment.bundlesOf(some).forEach(bundle -> booted.add(boot.apply(bundle.orElseThrow())));
    }
    return booted;
  }
}
