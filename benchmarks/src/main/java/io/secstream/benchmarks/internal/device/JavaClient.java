package io.secstream.benchmarks.internal.device;

import io.secstream.benchmarks.internal.harness.Samples;
import io.secstream.crypto.key.Ff1Integers;
import io.secstream.device.internal.Draft;
import io.secstream.device.internal.SharedCiphers;
import io.secstream.device.internal.StreamEncryptor;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.protocol.internal.wire.Envelope;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** Times the Java client on whole envelopes of one column, one reading at a time. */
final class JavaClient {
  /** As many as the widest back end works on at once, so that its time is shared fairly. */
  private static final int BATCH = 8;

  private final ColumnLoad load;
  private final SharedCiphers ciphers = new SharedCiphers();
  private final StreamEncryptor encryptor;
  private final Ff1Integers ff1;
  private long sequence;

  JavaClient(ColumnLoad load) {
    this.load = load;
    this.encryptor = new StreamEncryptor(load.bundle(), load.contract(), ciphers);
    this.ff1 = load.ff1();
  }

  static EncryptedReading parse(byte[] envelope) {
    return Format.ENVELOPE.parse(envelope, Envelope.parser(), Envelope::getVersion).getReading();
  }

  void measure(int rounds, Duration warmUp, Samples samples) {
    long end = System.nanoTime() + warmUp.toNanos();
    do {
      round(new Samples(), false);
    } while (System.nanoTime() - end < 0);
    for (int i = 0; i < rounds; i++) {
      round(samples, true);
    }
  }

  private void round(Samples samples, boolean checked) {
    String name = "java_" + load.name();
    samples.add(name, "µs", encryptBatch(checked));
    long start = System.nanoTime();
    if (ciphers.precompute(BATCH, BATCH)) {
      double precomputation = microsEach(start);
      samples.add(name + "_precomputed", "µs", encryptBatch(checked));
      samples.add(name + "_precomputation", "µs", precomputation);
    }
  }

  private double encryptBatch(boolean checked) {
    long first = sequence;
    List<List<Value>> readings =
        LongStream.range(first, first + BATCH).mapToObj(load::reading).toList();
    sequence += BATCH;
    List<byte[]> sent = new ArrayList<>(BATCH);
    long start = System.nanoTime();
    for (List<Value> reading : readings) {
      sent.add(encrypt(reading));
    }
    double micros = microsEach(start);
    for (int i = 0; checked && i < BATCH; i++) {
      if (load.subject() == Subject.FF1) {
        load.check(first + i, sent.get(i));
      } else {
        load.check(parse(sent.get(i)));
      }
    }
    return micros;
  }

  private byte[] encrypt(List<Value> reading) {
    return load.subject() == Subject.FF1
        ? ff1.encrypt(((Value.Decimal) reading.get(1)).value().toBigInteger(), new byte[0])
            .toByteArray()
        : Draft.encrypt(List.of(encryptor.draft(reading))).get(0).envelope().toByteArray();
  }

  private static double microsEach(long start) {
    return (double) (System.nanoTime() - start) / 1000 / BATCH;
  }
}
