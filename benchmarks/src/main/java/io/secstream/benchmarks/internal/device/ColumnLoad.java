package io.secstream.benchmarks.internal.device;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.crypto.IntegerRange;
import io.secstream.crypto.evaluate.EcElGamalParameters;
import io.secstream.crypto.key.Ff1Integers;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.protocol.internal.codec.Contracts;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.DeviceContract.TypedField;
import io.secstream.protocol.internal.plan.KeyFamily;
import io.secstream.protocol.internal.plan.Slot;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.value.TwosComplement;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.protocol.internal.wire.EncryptedReading;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;

/** A stream with one column under one scheme: its contract, its readings, and their check. */
final class ColumnLoad {
  static final ValueType.Numeric INT32 =
      new ValueType.Numeric(
          0, BigInteger.valueOf(Integer.MIN_VALUE), BigInteger.valueOf(Integer.MAX_VALUE));
  static final int PACKED_VALUES = 8;
  static final int TOKENS = 4;

  /** What a vertex's sums have room for, except under EC-ElGamal. */
  static final long MAX_TERMS = 1L << 62;

  private static final ValueType.Textual TEXT = new ValueType.Textual(64);

  private final Subject subject;
  private final int values;
  private final Keys keys;
  private final Column column;
  private final DeviceContract contract;
  private final ByteString boot =
      ByteString.copyFrom(SecretBytes.random(Envelopes.BOOT_BYTES).reveal());

  ColumnLoad(Subject subject, boolean packed, Keys keys) {
    this.subject = subject;
    this.values = packed ? PACKED_VALUES : 1;
    this.keys = keys;
    List<TypedField> fields =
        new ArrayList<>(List.of(new TypedField("ts", new ValueType.Temporal(0))));
    List<Slot> slots = new ArrayList<>();
    for (int i = 0; i < values; i++) {
      fields.add(new TypedField("v" + i, subject == Subject.SWP ? TEXT : INT32));
      slots.add(Slot.value("v" + i, INT32));
    }
    KeyFamily family = new KeyFamily(subject.scheme(), "v");
    this.column =
        subject.scheme().isAdditive()
            ? new Column.Packed(
                family,
                slots,
                subject == Subject.EC_ELGAMAL ? EcElGamalParameters.MAX_TERMS : MAX_TERMS)
            : subject == Subject.SWP
                ? Column.searchable(family, "v0", TEXT, "")
                : new Column.Single(family, "v0", INT32);
    this.contract =
        new DeviceContract(
            "s",
            new Topic("s", 1),
            fields,
            null,
            "ts",
            Duration.ofHours(1),
            List.of(column),
            false);
  }

  String name() {
    return subject.id() + (values > 1 ? "_packed" : "");
  }

  Subject subject() {
    return subject;
  }

  DeviceContract contract() {
    return contract;
  }

  DeviceBundle bundle() {
    return keys.bundle(contract);
  }

  Ff1Integers ff1() {
    return new Ff1Integers(
        keys.ofDevice(Subject.FF1.scheme()), IntegerRange.of(Integer.MIN_VALUE, Integer.MAX_VALUE));
  }

  List<Value> reading(long sequence) {
    Random random = new Random(sequence);
    List<Value> reading = new ArrayList<>(List.of(new Value.Time(sequence)));
    for (int i = 0; i < values; i++) {
      reading.add(
          subject == Subject.SWP
              ? new Value.Text(
                  random
                      .ints(TOKENS)
                      .mapToObj(Integer::toHexString)
                      .collect(Collectors.joining(" ")))
              : Value.of(random.nextInt()));
    }
    return reading;
  }

  BigInteger number(long sequence) {
    return ((Value.Decimal) reading(sequence).get(1)).value().toBigIntegerExact();
  }

  /** The input of bench/column.c, with a reading for each of the ways. */
  String describe(List<String> ways) {
    HexFormat hex = HexFormat.of();
    int scheme = subject == Subject.FF1 ? 0 : Contracts.toWire(subject.scheme()).getNumber();
    List<String> lines =
        new ArrayList<>(
            List.of(
                "column " + name() + " " + scheme,
                "key " + hex.formatHex(keys.ofDevice(subject.scheme()).reveal()),
                "contract " + Long.toUnsignedString(Contracts.id(contract)),
                "pseudonym " + hex.formatHex(keys.pseudonym().toByteArray()),
                "boot " + hex.formatHex(boot.toByteArray()),
                "stream " + hex.formatHex(contract.stream().getBytes(UTF_8)),
                "min " + hex.formatHex(INT32.minUnscaled().toByteArray()),
                "max " + hex.formatHex(INT32.maxUnscaled().toByteArray())));
    if (column instanceof Column.Packed packed) {
      lines.add("total_bits " + packed.totalBits());
      lines.add("value_bits " + (packed.bitsFor(1) - 1));
      lines.add("max_terms " + packed.maxTerms());
    } else {
      lines.add("max_plain_bytes " + ((Column.Single) column).codec().maxBytes());
    }
    lines.add("begin");
    for (int i = 0; i < ways.size(); i++) {
      lines.add(ways.get(i) + " " + hex.formatHex(plaintext(i)));
    }
    return String.join("\n", lines) + "\n";
  }

  /** Checks what bench/column.c made of a reading. */
  void check(long sequence, byte[] ciphertext) {
    check(
        EncryptedReading.newBuilder()
            .setContract(Contracts.id(contract))
            .setBoot(boot)
            .setSequence(sequence)
            .addColumns(ByteString.copyFrom(ciphertext))
            .build());
  }

  void check(EncryptedReading sent) {
    long sequence = sent.getSequence();
    boolean right =
        subject == Subject.FF1
            ? ff1()
                .decrypt(new BigInteger(sent.getColumns(0).toByteArray()), new byte[0])
                .equals(number(sequence))
            : keys.opens(contract, sent, 0, reading(sequence));
    if (!right) {
      throw new RunFailedException(
          "reading " + sequence + " under " + name() + " decrypts to another value");
    }
  }

  private byte[] plaintext(long sequence) {
    List<Value> reading = reading(sequence);
    if (column instanceof Column.Packed packed) {
      return TwosComplement.toBytes(
          Keys.pack(contract, packed, reading), Envelopes.plainPackedBytes(packed));
    }
    return switch (subject) {
      case SIV, GCM -> ((Column.Single) column).codec().encode(reading.get(1));
      case SWP -> ((Value.Text) reading.get(1)).value().getBytes(UTF_8);
      default -> TwosComplement.toBytes(number(sequence), Integer.BYTES);
    };
  }
}
