package io.secstream.device.internal;

import com.google.protobuf.ByteString;
import io.secstream.crypto.Backend;
import io.secstream.crypto.SlotLayout;
import io.secstream.crypto.key.AesSiv;
import io.secstream.crypto.key.SaheEncryptor;
import io.secstream.crypto.key.SenderKey;
import io.secstream.crypto.key.SmheEncryptor;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.codec.PackedForms;
import io.secstream.protocol.internal.codec.ProductForms;
import io.secstream.protocol.internal.format.FormatException;
import io.secstream.protocol.internal.keys.ingress.TagKey;
import io.secstream.protocol.internal.keys.secret.BootCipher;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.keys.secret.HeldKeys;
import io.secstream.protocol.internal.keys.secret.OrderCipher;
import io.secstream.protocol.internal.keys.secret.SearchCipher;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.value.Numbers;
import io.secstream.protocol.internal.value.TwosComplement;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.value.ValueCodec;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.schema.InvalidReadingException;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.security.SecureRandom;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Follows one stream's contract for one boot of a device. Not thread-safe. */
public final class StreamEncryptor {
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final byte[] NO_ASSOCIATED_DATA = {};

  private interface ColumnWriter {
    void write(OpenEnvelope readings, long sequence, Draft draft);
  }

  private final String name;
  private final ByteString pseudonym;
  private final TagKey tagKey;
  private final long bundleKeySet;
  private final long keySet;
  private final DeviceContract contract;

  private final long contractId;
  private final ByteString boot;
  private final int maxReadings;
  private final Shortcuts shortcuts;

  /** What a reading gives each packed column, by its place. */
  private final Map<Integer, Function<List<Value>, BigInteger>> packers = new HashMap<>();

  private final List<ColumnWriter> writers = new ArrayList<>();
  private long nextSequence;
  private @Nullable OpenEnvelope open;

  public StreamEncryptor(DeviceBundle bundle, DeviceContract contract, SharedCiphers ciphers) {
    this(bundle, contract, ciphers, Shortcuts.NONE);
  }

  StreamEncryptor(
      DeviceBundle bundle, DeviceContract contract, SharedCiphers ciphers, Shortcuts shortcuts) {
    this.shortcuts = shortcuts;
    this.name = bundle.name();
    this.pseudonym = bundle.pseudonym();
    this.tagKey = bundle.tagKey(contract.stream());
    this.bundleKeySet = bundle.keys().id();
    this.keySet = contract.plaintext() ? Envelopes.NO_KEY_SET : bundle.keys().id();
    this.contract = contract;

    this.contractId = ciphers.contractId(contract);
    this.maxReadings = contract.readingsPerEnvelope();
    byte[] bootId = new byte[Envelopes.BOOT_BYTES];
    RANDOM.nextBytes(bootId);
    this.boot = ByteString.copyFrom(bootId);
    for (Column column : contract.columns()) {
      writers.add(
          column instanceof Column.Packed packed
              ? packedWriter(packed, writers.size(), bundle.keys(), ciphers)
              : singleWriter((Column.Single) column, writers.size(), bundle.keys(), ciphers));
    }
  }

  /** The name under which the key manager knows the sender of a reading. */
  public static String deviceName(DeviceContract contract, List<Value> reading) {
    String field = contract.deviceField();
    return field == null ? "" : reading.get(contract.indexOf(field)).toText(ZoneOffset.UTC);
  }

  /** That of its bundle, whether or not encryption is on. */
  long keySet() {
    return bundleKeySet;
  }

  public DeviceContract contract() {
    return contract;
  }

  /**
   * Checks a reading, given in the order of the contract's fields, and starts an envelope for it
   * alone.
   *
   * @throws InvalidReadingException if it does not fit; it then takes no sequence number
   */
  public Draft draft(List<Value> values) {
    return draft(check(values));
  }

  /**
   * As {@link #draft}, but lets the reading share an envelope as far as the contract says.
   *
   * @return the envelopes that are now complete, if any
   */
  public List<Draft> add(List<Value> values) {
    OpenEnvelope next = check(values);
    List<Draft> complete = new ArrayList<>(1);
    OpenEnvelope current = open;
    if (current == null || !current.absorb(next)) {
      flush().ifPresent(complete::add);
      current = next;
      open = next;
    }
    if (current.readings() == maxReadings) {
      flush().ifPresent(complete::add);
    }
    return complete;
  }

  /** Completes the open envelope, if there is one. */
  public Optional<Draft> flush() {
    Optional<Draft> complete = Optional.ofNullable(open).map(this::draft);
    open = null;
    return complete;
  }

  /** When the open envelope's pane or period ends; empty if none is open. */
  OptionalLong dueMillis() {
    return open == null ? OptionalLong.empty() : OptionalLong.of(open.dueMillis());
  }

  /** Throws what {@link #add} would for this reading, and changes nothing. */
  void require(List<Value> values) {
    var unused = check(values);
  }

  private OpenEnvelope check(List<Value> values) {
    List<Value> reading = contract.derive(values);
    // The cloud may group by pseudonym in place of this field, so the two must agree.
    if (contract.deviceField() != null && !deviceName(contract, reading).equals(name)) {
      throw new InvalidReadingException(
          contract.deviceField() + ": this device's keys are for '" + name + "'");
    }
    BigInteger[] integers = new BigInteger[writers.size()];
    packers.forEach((place, packer) -> integers[place] = packer.apply(reading));
    return new OpenEnvelope(contract, reading, integers);
  }

  private Draft draft(OpenEnvelope readings) {
    long sequence = nextSequence++;
    Draft draft =
        new Draft(
            contract.topic().name(),
            Envelopes.partitionOf(pseudonym, contract.topic().partitions()),
            tagKey,
            EncryptedReading.newBuilder()
                .setContract(contractId)
                .setKeySet(keySet)
                .setDevice(pseudonym)
                .setBoot(boot)
                .setSequence(sequence)
                .setPaneStartMillis(readings.paneStartMillis())
                .setMoreReadings(readings.readings() - 1));
    for (ColumnWriter writer : writers) {
      writer.write(readings, sequence, draft);
    }
    return draft;
  }

  private ColumnWriter singleWriter(
      Column.Single column, int place, HeldKeys keys, SharedCiphers ciphers) {
    int field = contract.indexOf(column.field());
    ValueCodec codec = column.codec();
    Function<OpenEnvelope, byte[]> encode = reading -> codec.encode(reading.value(field));
    return switch (contract.schemeInForce(column)) {
      case PLAIN -> (reading, sequence, draft) -> draft.addColumn(encode.apply(reading));
      case DET -> {
        AesSiv cipher = ciphers.deterministic(keys, column.key());
        Function<Value, byte[]> cached =
            shortcuts.cached(
                column,
                value -> cipher.encrypt(codec.encode(value), NO_ASSOCIATED_DATA),
                bytes -> codec.decode(cipher.decrypt(bytes, NO_ASSOCIATED_DATA)));
        yield (reading, sequence, draft) -> draft.addColumn(cached.apply(reading.value(field)));
      }
      case ORE -> {
        OrderCipher cipher = ciphers.ordered(keys, column);
        Function<Value, byte[]> cached = shortcuts.cached(column, cipher::encrypt, cipher::decrypt);
        yield (reading, sequence, draft) -> draft.addColumn(cached.apply(reading.value(field)));
      }
      case SEARCH -> {
        SearchCipher cipher = ciphers.searchable(keys, column);
        yield (reading, sequence, draft) -> draft.addColumn(cipher.encrypt(reading.value(field)));
      }
      case ELGAMAL, SMHE -> {
        Function<List<BigInteger>, List<byte[]>> cipher =
            multiplicative(column, place, keys, ciphers);
        int scale = ((ValueType.Numeric) column.encoding()).scale();
        yield (reading, sequence, draft) -> {
          Value units = Numbers.round(reading.value(field), scale, RoundingMode.UNNECESSARY);
          draft.addColumn(ProductForms.join(cipher.apply(ProductForms.plaintexts(units))));
        };
      }
      case RANDOM -> {
        BootCipher cipher =
            new BootCipher(keys.get(column.key()), boot, contract.stream(), contractId);
        yield (reading, sequence, draft) ->
            draft.addColumn(cipher.encrypt(place, sequence, encode.apply(reading)));
      }
      case PAILLIER, PAILLIER_3072, PAILLIER_SUBGROUP, SAHE, EC_ELGAMAL, PANE ->
          throw unusable(column);
    };
  }

  private Function<List<BigInteger>, List<byte[]>> multiplicative(
      Column.Single column, int place, HeldKeys keys, SharedCiphers ciphers) {
    if (column.key().scheme() == Scheme.ELGAMAL) {
      return ciphers.elGamal(keys, column.key())::encrypt;
    }
    return new SmheEncryptor(
            new SenderKey(keySet, pseudonym.toByteArray(), keys.get(column.key())),
            ProductForms.smhe(keySet),
            PackedForms.saheSession(boot.toByteArray(), 0, place),
            PackedForms.saheContext(contractId),
            Backend.active())
        ::encrypt;
  }

  private ColumnWriter packedWriter(
      Column.Packed column, int place, HeldKeys keys, SharedCiphers ciphers) {
    SlotLayout layout = SlotLayout.of(column.slotBits());
    int[] fields =
        column.slots().stream().mapToInt(slot -> contract.indexOf(slot.field())).toArray();
    packers.put(
        place,
        reading -> {
          BigInteger[] slots = new BigInteger[fields.length];
          Arrays.setAll(slots, i -> column.slots().get(i).derive(reading.get(fields[i])));
          return layout.pack(slots);
        });
    return switch (contract.schemeInForce(column)) {
      case PLAIN -> {
        int widthBytes = Envelopes.plainPackedBytes(column);
        yield (reading, sequence, draft) ->
            draft.addColumn(TwosComplement.toBytes(reading.integer(place), widthBytes));
      }
      case PAILLIER, PAILLIER_3072, PAILLIER_SUBGROUP, EC_ELGAMAL -> {
        PublicKeyCipher cipher = shortcuts.speculating(column, ciphers.publicKey(keys, column));
        yield (reading, sequence, draft) -> draft.addBlank(cipher, reading.integer(place));
      }
      case SAHE -> {
        SaheEncryptor cipher =
            new SaheEncryptor(
                new SenderKey(keySet, pseudonym.toByteArray(), keys.get(column.key())),
                PackedForms.sahe(column, keySet),
                PackedForms.saheSession(boot.toByteArray(), 0, place),
                PackedForms.saheContext(contractId));
        yield (reading, sequence, draft) ->
            draft.addColumn(cipher.mask(sequence, reading.integer(place)));
      }
      default -> throw unusable(column);
    };
  }

  private static FormatException unusable(Column column) {
    return new FormatException(
        "the contract asks for a column that a " + column.key() + " cannot hold");
  }
}
