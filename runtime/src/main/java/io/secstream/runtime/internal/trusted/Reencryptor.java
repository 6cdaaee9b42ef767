package io.secstream.runtime.internal.trusted;

import com.google.protobuf.ByteString;
import io.secstream.device.internal.Draft;
import io.secstream.device.internal.Outgoing;
import io.secstream.device.internal.SharedCiphers;
import io.secstream.device.internal.StreamEncryptor;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.keys.ingress.TagKey;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.keys.secret.HeldKeys;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.wire.Mark;
import io.secstream.protocol.internal.wire.Succession;
import io.secstream.protocol.internal.wire.TableEdition;
import io.secstream.runtime.internal.stage.Closures;
import io.secstream.runtime.internal.stage.Outbox;
import io.secstream.runtime.internal.stage.Watermarks;
import io.secstream.schema.InvalidReadingException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The one device of a re-encrypted stream, which has one partition. It keeps no state but the
 * closed key sets: its records are committed with its stage's input, and it boots anew with the
 * stage, so no nonce or mask is used twice.
 */
final class Reencryptor {
  /** Its keys are of the stream's own families, which no other sender uses. */
  private static final ByteString PSEUDONYM =
      ByteString.copyFrom(new byte[Envelopes.PSEUDONYM_BYTES]);

  private static final int POOL_TARGET = 256;
  private static final int POOL_SLICE = 8;

  private final DeviceContract contract;
  private final TrustedKeys keys;
  private final Closures closures = new Closures();
  private final Map<Long, StreamEncryptor> boots = new HashMap<>();
  private final List<Draft> drafts = new ArrayList<>();
  private final List<byte[]> records = new ArrayList<>();
  private SharedCiphers ciphers = new SharedCiphers();
  private long watermark = Watermarks.NONE;
  private long sentWatermark = Watermarks.NONE;

  Reencryptor(DeviceContract contract, TrustedKeys keys) {
    this.contract = contract;
    this.keys = keys;
  }

  /** Sends the row, or a mark that it is lost. Returns it, as failed if the contract refuses it. */
  Result send(Result row, long keySet) {
    Result sent = row;
    if (row.failure() == null) {
      try {
        long open = closures.openAfter(keySet);
        keys.requireKept(open);
        drafts.add(boots.computeIfAbsent(open, this::boot).draft(Nodes.readingOf(row)));
        return row;
      } catch (InvalidReadingException | DamagedCiphertextException e) {
        sent = row.failed(String.valueOf(e.getMessage()));
      }
    }
    mark(Envelopes.lost(row.windowStartMillis()));
    return sent;
  }

  void announce(TableEdition edition) {
    mark(Envelopes.table(edition.toBuilder()));
  }

  /**
   * Passes a retirement or a closure on. Each partition of the vertex sends its own, and the first
   * closure counts: rows that the others still send under the key set go under its successor.
   */
  void follow(Mark keyMark) {
    Succession succession = keyMark.hasClose() ? keyMark.getClose() : keyMark.getRetire();
    if (!closures.admits(succession)) {
      throw Format.STAGE_RECORD.malformed("its mark names no key set with a successor");
    }
    if (!keyMark.hasClose()) {
      mark(Envelopes.retire(succession.getKeySet(), succession.getSuccessor()));
    } else if (closures.add(succession, /* offset= */ 0)) {
      mark(Envelopes.close(succession.getKeySet(), succession.getSuccessor()));
    }
  }

  /** Tops up the randomness that makes a burst of rows cheap to encrypt. */
  void precompute() {
    ciphers.precompute(POOL_SLICE, POOL_TARGET);
  }

  int poolDepth() {
    return ciphers.pooled();
  }

  Closures closures() {
    return closures;
  }

  void forgetKeys() {
    encryptDrafts();
    boots.clear();
    ciphers = new SharedCiphers();
  }

  void advance(long newWatermark) {
    watermark = newWatermark;
  }

  boolean hasOutput() {
    return !drafts.isEmpty() || !records.isEmpty() || watermark != sentWatermark;
  }

  void drain(Outbox outbox) {
    encryptDrafts();
    if (watermark != sentWatermark) {
      sentWatermark = watermark;
      mark(watermark == Watermarks.END ? Envelopes.end() : Envelopes.watermark(watermark));
    }
    records.forEach(record -> outbox.send(contract.topic(), 0, record));
    records.clear();
  }

  private void mark(byte[] mark) {
    encryptDrafts();
    records.add(keys.ingressKey().forMarks(contract.topic()).tag(mark));
  }

  private void encryptDrafts() {
    for (Outgoing reading : Draft.encrypt(drafts)) {
      records.add(reading.envelope().toByteArray());
    }
    drafts.clear();
  }

  private StreamEncryptor boot(long keySet) {
    HeldKeys held = keys.forSender(keySet, contract.keyFamilies(), PSEUDONYM);
    TagKey tagKey = keys.ingressKey().forSender(contract, keySet, PSEUDONYM, List.of());
    return new StreamEncryptor(
        new DeviceBundle("", PSEUDONYM, List.of(contract), held, Map.of(contract.stream(), tagKey)),
        contract,
        ciphers);
  }
}
