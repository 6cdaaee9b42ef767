package io.secstream.keymanager.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import io.secstream.crypto.key.AesGcm;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.protocol.internal.wire.AuditEntry;
import io.secstream.protocol.internal.wire.StoreKeys;
import io.secstream.protocol.internal.wire.StoreSummary;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The ciphers of a store's rows, under one record key and one wrapping key. */
final class Seals {
  static final int ID_BYTES = 16;

  private static final byte[] SUMMARY = "summary".getBytes(UTF_8);

  private final SecretBytes recordKey;
  private final SecretBytes wrappingKey;
  private final AesGcm records;
  private final AesGcm keyRecords;

  private Seals(SecretBytes recordKey, SecretBytes wrappingKey) {
    this.recordKey = recordKey;
    this.wrappingKey = wrappingKey;
    this.records = new AesGcm(recordKey);
    this.keyRecords = new AesGcm(wrappingKey);
  }

  static Seals random() {
    return new Seals(SecretBytes.random(AesGcm.KEY_BYTES), SecretBytes.random(AesGcm.KEY_BYTES));
  }

  static Seals unwrap(byte[] wrapped, MasterKey master) throws InvalidProtocolBufferException {
    StoreKeys keys = StoreKeys.parseFrom(master.unwrap(wrapped).reveal());
    return new Seals(
        SecretBytes.copyOf(keys.getRecordKey().toByteArray()),
        SecretBytes.copyOf(keys.getWrappingKey().toByteArray()));
  }

  Seals withNewWrappingKey() {
    return new Seals(recordKey, SecretBytes.random(AesGcm.KEY_BYTES));
  }

  byte[] wrap(MasterKey master) {
    return master.wrap(
        SecretBytes.copyOf(
            StoreKeys.newBuilder()
                .setRecordKey(ByteString.copyFrom(recordKey.reveal()))
                .setWrappingKey(ByteString.copyFrom(wrappingKey.reveal()))
                .build()
                .toByteArray()));
  }

  /** Hides the record's name, which may be a device's. */
  byte[] id(Kind<?> kind, List<String> name) {
    return recordKey
        .derive(
            ID_BYTES,
            Stream.concat(Stream.of("id", kind.label()), name.stream())
                .map(part -> part.getBytes(UTF_8))
                .toArray(byte[][]::new))
        .reveal();
  }

  byte[] seal(Kind<?> kind, byte[] id, MessageLite record) {
    return (kind.holdsKeys() ? keyRecords : records).seal(record.toByteArray(), id);
  }

  MessageLite open(Kind<?> kind, byte[] id, byte[] sealed) throws InvalidProtocolBufferException {
    return kind.parser().parseFrom((kind.holdsKeys() ? keyRecords : records).open(sealed, id));
  }

  /** Adds a sealed record to the digest of all, or takes it out again. */
  void toggle(byte[] sealed, byte[] digest) {
    byte[] tag = Arrays.copyOfRange(sealed, sealed.length - AesGcm.TAG_BYTES, sealed.length);
    byte[] share = recordKey.derive(ID_BYTES, "tag".getBytes(UTF_8), tag).reveal();
    for (int i = 0; i < share.length; i++) {
      digest[i] ^= share[i];
    }
  }

  byte[] seal(StoreSummary summary) {
    return records.seal(summary.toByteArray(), SUMMARY);
  }

  StoreSummary openSummary(byte[] sealed) throws InvalidProtocolBufferException {
    return StoreSummary.parseFrom(records.open(sealed, SUMMARY));
  }

  byte[] seal(AuditEntry entry) {
    return records.seal(entry.toByteArray(), placeOf(entry.getNumber()));
  }

  AuditEntry openAudit(long number, byte[] sealed) throws InvalidProtocolBufferException {
    return AuditEntry.parseFrom(records.open(sealed, placeOf(number)));
  }

  private static byte[] placeOf(long number) {
    return ByteBuffer.allocate(Long.BYTES).putLong(number).array();
  }
}
