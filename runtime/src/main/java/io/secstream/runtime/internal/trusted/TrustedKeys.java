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
import io.secstream.protocol.internal.codec.PackedForms;
import io.secstream.protocol.internal.codec.ProductForms;
import io.secstream.protocol.internal.keys.evaluate.PublicKeySet;
import io.secstream.protocol.internal.keys.secret.BootCipher;
import io.secstream.protocol.internal.keys.secret.HeldKeys;
import io.secstream.protocol.internal.keys.secret.OrderCipher;
import io.secstream.protocol.internal.keys.secret.TrustedBundle;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.KeyFamily;
import io.secstream.protocol.internal.wire.SingleCell;
import io.secstream.runtime.internal.stage.StageException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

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
  private TrustedBundle bundle;

  TrustedKeys(TrustedKeySource source) {
    this.source = source;
    this.bundle = source.current();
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
    Map<KeyFamily, SecretBytes> held = new HashMap<>();
    for (KeyFamily family : families) {
      SecretBytes key = material(new KeyId(keySet, family));
      held.put(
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
    return new HeldKeys(keySet, "", 0, held);
  }

  private SecretBytes material(KeyId id) {
    if (bundle.keySet(id.keySet()).isEmpty()) {
      bundle = source.refresh();
    }
    return bundle
        .keySet(id.keySet())
        .orElseThrow(
            () -> new StageException("the trusted tier lacks " + PublicKeySet.label(id.keySet())))
        .get(id.family());
  }
}
