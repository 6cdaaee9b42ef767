package io.secstream.runtime.internal.trusted;

import com.google.protobuf.ByteString;
import io.secstream.crypto.Backend;
import io.secstream.crypto.evaluate.ElGamalPublicKey;
import io.secstream.crypto.key.AesSiv;
import io.secstream.crypto.key.EcElGamalDecryptor;
import io.secstream.crypto.key.EcElGamalPrivateKey;
import io.secstream.crypto.key.ElGamalDecryptor;
import io.secstream.crypto.key.ElGamalPrivateKey;
import io.secstream.crypto.key.MaskKey;
import io.secstream.crypto.key.PaillierDecryptor;
import io.secstream.crypto.key.PaillierPrivateKey;
import io.secstream.crypto.key.SaheDecryptor;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.crypto.key.SmheDecryptor;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.codec.PackedForms;
import io.secstream.protocol.internal.codec.ProductForms;
import io.secstream.protocol.internal.keys.evaluate.PublicKeySet;
import io.secstream.protocol.internal.keys.ingress.IngressKey;
import io.secstream.protocol.internal.keys.secret.BootCipher;
import io.secstream.protocol.internal.keys.secret.HeldKeys;
import io.secstream.protocol.internal.keys.secret.OrderCipher;
import io.secstream.protocol.internal.keys.secret.Pseudonyms;
import io.secstream.protocol.internal.keys.secret.SearchCipher;
import io.secstream.protocol.internal.keys.secret.TrustedBundle;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.KeyFamily;
import io.secstream.protocol.internal.wire.SingleCell;
import io.secstream.protocol.internal.wire.TableChunk;
import io.secstream.runtime.internal.stage.StageException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The trusted tier's ciphers, set up when first needed. A key set that is new is looked for afresh.
 */
final class TrustedKeys {
  private static final int BOOTS_KEPT = 20_000;

  private record KeyId(long keySet, KeyFamily family) {}

  private record BootId(KeyId key, ByteString device, ByteString boot, long contract) {}

  private record ColumnId(long keySet, Column column) {}

  /** A decryptor, and the key with which its ciphertexts are read. */
  record ElGamal(ElGamalPublicKey publicKey, ElGamalDecryptor decryptor) {}

  private final TrustedKeySource source;
  private final Map<KeyId, ElGamal> elGamal = new HashMap<>();
  private final Map<KeyId, SmheDecryptor> smhe = new HashMap<>();
  private final Map<ColumnId, SaheDecryptor> sahe = new HashMap<>();
  private final Map<ColumnId, EcElGamalDecryptor> ecElGamal = new HashMap<>();
  private final Map<KeyId, PaillierDecryptor> paillier = new HashMap<>();
  private final Map<KeyId, AesSiv> deterministic = new HashMap<>();
  private final Map<ColumnId, OrderCipher> ordered = new HashMap<>();
  private final Map<BootId, BootCipher> boots = new HashMap<>();
  private final Map<ColumnId, SearchCipher> searchable = new HashMap<>();
  private Map<Long, HeldKeys> held;
  private TrustedBundle bundle;
  private boolean lostKeySet;

  TrustedKeys(TrustedKeySource source) {
    this.source = source;
    this.bundle = source.current();
    this.held = byId(bundle);
  }

  /**
   * Takes up the source's keys. If a key set has left them, it drops every cipher and returns true.
   */
  boolean startBatch() {
    adopt(source.current());
    if (!lostKeySet) {
      return false;
    }
    lostKeySet = false;
    Stream.of(elGamal, smhe, sahe, ecElGamal, paillier, deterministic, ordered, searchable, boots)
        .forEach(Map::clear);
    return true;
  }

  /** Whether the key set was destroyed or lost. */
  boolean isGone(long keySet) {
    if (keySet == Envelopes.NO_KEY_SET || held.containsKey(keySet)) {
      return false;
    }
    if (!bundle.gone().contains(keySet)) {
      adopt(source.refresh());
    }
    return !held.containsKey(keySet) && bundle.gone().contains(keySet);
  }

  void requireKept(long keySet) throws DamagedCiphertextException {
    if (isGone(keySet)) {
      throw new DamagedCiphertextException(
          PublicKeySet.label(keySet) + " was destroyed or lost, so nothing under it can be opened");
    }
  }

  /** Those of a table's chunks that it has the keys for. */
  List<TableChunk> readable(List<TableChunk> chunks) {
    Predicate<TableChunk> opens =
        chunk -> chunk.getKeySet() == Envelopes.NO_KEY_SET || held.containsKey(chunk.getKeySet());
    if (chunks.stream()
        .filter(opens)
        .noneMatch(chunk -> chunk.getNumber() == chunk.getChunks() - 1)) {
      adopt(source.refresh());
    }
    return chunks.stream().filter(opens).toList();
  }

  IngressKey ingressKey() {
    return bundle.ingressKey();
  }

  Pseudonyms pseudonyms() {
    return bundle.pseudonyms();
  }

  Sealer sealer() {
    return new Sealer(bundle.sealingKey());
  }

  PaillierDecryptor paillier(long keySet, KeyFamily family) {
    return paillier.computeIfAbsent(
        new KeyId(keySet, family),
        id -> new PaillierDecryptor(PaillierPrivateKey.parse(material(id))));
  }

  SaheDecryptor sahe(long keySet, Column.Packed column, long contractId) {
    return sahe.computeIfAbsent(
        new ColumnId(keySet, column),
        id ->
            new SaheDecryptor(
                new MaskKey(keySet, material(new KeyId(keySet, column.key()))),
                PackedForms.sahe(column, keySet),
                PackedForms.saheContext(contractId)));
  }

  EcElGamalDecryptor ecElGamal(long keySet, Column.Packed column) {
    return ecElGamal.computeIfAbsent(
        new ColumnId(keySet, column),
        id ->
            new EcElGamalDecryptor(
                EcElGamalPrivateKey.parse(material(new KeyId(keySet, column.key()))),
                PackedForms.ecElGamal(column)));
  }

  AesSiv deterministic(long keySet, KeyFamily family) {
    return deterministic.computeIfAbsent(new KeyId(keySet, family), id -> new AesSiv(material(id)));
  }

  ElGamal elGamal(long keySet, KeyFamily family) {
    return elGamal.computeIfAbsent(
        new KeyId(keySet, family),
        id -> {
          ElGamalPrivateKey key = ElGamalPrivateKey.parse(material(id));
          return new ElGamal(key.publicKey(), new ElGamalDecryptor(key));
        });
  }

  SmheDecryptor smhe(long keySet, KeyFamily family, long contractId) {
    return smhe.computeIfAbsent(
        new KeyId(keySet, family),
        id ->
            new SmheDecryptor(
                new MaskKey(keySet, material(id)),
                ProductForms.smhe(keySet),
                PackedForms.saheContext(contractId),
                Backend.active()));
  }

  OrderCipher ordered(long keySet, Column.Single column) {
    return ordered.computeIfAbsent(
        new ColumnId(keySet, column),
        id -> new OrderCipher(material(new KeyId(keySet, column.key())), column));
  }

  SearchCipher searchable(long keySet, Column.Single column) {
    return searchable.computeIfAbsent(
        new ColumnId(keySet, column),
        id -> new SearchCipher(material(keySet, column.key()), column));
  }

  BootCipher boot(SingleCell cell, KeyFamily family, String stream, long contractId) {
    if (boots.size() == BOOTS_KEPT) {
      boots.clear();
    }
    return boots.computeIfAbsent(
        new BootId(
            new KeyId(cell.getKeySet(), family), cell.getDevice(), cell.getBoot(), contractId),
        id ->
            new BootCipher(
                BootCipher.deviceKey(material(id.key()), id.device()),
                id.boot(),
                stream,
                contractId));
  }

  /** The keys that a device with this pseudonym would hold. */
  HeldKeys forSender(long keySet, Set<KeyFamily> families, ByteString pseudonym) {
    Map<KeyFamily, SecretBytes> own = new HashMap<>();
    for (KeyFamily family : families) {
      SecretBytes key = material(new KeyId(keySet, family));
      own.put(
          family,
          switch (family.scheme()) {
            case PAILLIER, PAILLIER_3072, PAILLIER_SUBGROUP ->
                SecretBytes.copyOf(PaillierPrivateKey.parse(key).publicKey().toBytes());
            case EC_ELGAMAL ->
                SecretBytes.copyOf(EcElGamalPrivateKey.parse(key).publicKey().toBytes());
            case ELGAMAL -> SecretBytes.copyOf(elGamal(keySet, family).publicKey().toBytes());
            case SAHE, SMHE -> new MaskKey(keySet, key).forSender(pseudonym.toByteArray()).secret();
            case RANDOM -> BootCipher.deviceKey(key, pseudonym);
            case DET, ORE, SEARCH, PANE, PLAIN ->
                throw new StageException("nothing is ever re-encrypted under a " + family);
          });
    }
    return new HeldKeys(keySet, "", 0, own);
  }

  SecretBytes material(long keySet, KeyFamily family) {
    if (!held.containsKey(keySet)) {
      adopt(source.refresh());
    }
    HeldKeys keys = held.get(keySet);
    if (keys == null) {
      throw new StageException("the trusted tier lacks " + PublicKeySet.label(keySet));
    }
    return keys.get(family);
  }

  private SecretBytes material(KeyId id) {
    return material(id.keySet(), id.family());
  }

  private void adopt(TrustedBundle latest) {
    if (!latest.equals(bundle)) {
      Map<Long, HeldKeys> kept = byId(latest);
      lostKeySet |= !kept.keySet().containsAll(held.keySet());
      bundle = latest;
      held = kept;
    }
  }

  private static Map<Long, HeldKeys> byId(TrustedBundle bundle) {
    return bundle.keySets().stream().collect(Collectors.toMap(HeldKeys::id, keys -> keys));
  }
}
