package io.secstream.keymanager.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import io.secstream.crypto.key.PaillierPrivateKey;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.keys.evaluate.PublicKeySet;
import io.secstream.protocol.internal.keys.ingress.IngressKey;
import io.secstream.protocol.internal.keys.ingress.TagKey;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.keys.secret.HeldKeys;
import io.secstream.protocol.internal.keys.secret.Pseudonyms;
import io.secstream.protocol.internal.keys.secret.TrustedBundle;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.KeyFamily;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Scheme;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Gives each party just the keys that its part of an app's plan needs. Thread-safe. */
public final class AppKeys {
  public static final int SECRET_BYTES = 32;

  private static final SecureRandom RANDOM = new SecureRandom();

  private final Plan plan;
  private final Pseudonyms pseudonyms;
  private final SecretBytes sealingKey;
  private final SecretBytes pseudonymKey;
  private final IngressKey ingressKey;
  private final KeySet.PaillierKeys paillierFromSeed;

  public AppKeys(Plan plan, SecretBytes pseudonymKey, SecretBytes sealingKey) {
    this(plan, pseudonymKey, sealingKey, AppKeys::fullPaillierKey);
  }

  AppKeys(
      Plan plan,
      SecretBytes pseudonymKey,
      SecretBytes sealingKey,
      KeySet.PaillierKeys paillierFromSeed) {
    this.plan = plan;
    this.pseudonyms = new Pseudonyms(pseudonymKey);
    this.pseudonymKey = pseudonymKey;
    this.sealingKey = sealingKey;
    // A pseudonym's context has one part, so no device's name leads to this key.
    this.ingressKey =
        IngressKey.fromWire(
            ByteString.copyFrom(
                pseudonymKey
                    .derive(SECRET_BYTES, "ingress".getBytes(UTF_8), "root".getBytes(UTF_8))
                    .reveal()));
    this.paillierFromSeed = paillierFromSeed;
  }

  public static long newKeySetId() {
    long id = Envelopes.NO_KEY_SET;
    while (id == Envelopes.NO_KEY_SET) {
      id = RANDOM.nextLong();
    }
    return id;
  }

  public Plan plan() {
    return plan;
  }

  /** The same secrets, for the plan's next version. */
  public AppKeys upgradedTo(Plan next) {
    return new AppKeys(next, pseudonymKey, sealingKey, paillierFromSeed);
  }

  /** A key set for the plan's own contracts. */
  public KeySet keySet(long id, String group, int epoch, SecretBytes secret) {
    return keySet(id, group, epoch, plan.generation(), secret);
  }

  public KeySet keySet(long id, String group, int epoch, int generation, SecretBytes secret) {
    return new KeySet(id, group, epoch, generation, secret, paillierFromSeed);
  }

  /** The version whose contracts and constants a key set serves. */
  public Plan planOf(KeySet keySet) {
    return plan.latestOf(keySet.generation()).orElseThrow();
  }

  public IngressKey ingressKey() {
    return ingressKey;
  }

  /** It is the same in every epoch. */
  public ByteString pseudonym(String device) {
    return pseudonyms.of(device);
  }

  /** The bundle of a device that sends these streams, or those of them that an upgrade has left. */
  public DeviceBundle forDevice(String name, List<String> streams, KeySet keySet) {
    List<DeviceContract> offered = planOf(keySet).contracts();
    List<DeviceContract> contracts =
        streams.stream()
            .distinct()
            .flatMap(
                stream -> offered.stream().filter(contract -> contract.stream().equals(stream)))
            .toList();
    ByteString pseudonym = pseudonym(name);
    HeldKeys held = keySet.forDevice(families(contracts), pseudonym);
    Map<String, TagKey> tagKeys = new HashMap<>();
    for (DeviceContract contract : contracts) {
      tagKeys.put(
          contract.stream(),
          ingressKey.forSender(
              contract, keySet.id(), pseudonym, NameColumns.of(name, contract, held)));
    }
    return new DeviceBundle(name, pseudonym, contracts, held, tagKeys);
  }

  public PublicKeySet forCloud(KeySet keySet) {
    Set<KeyFamily> families = families(planOf(keySet).contracts());
    return keySet.forCloud(
        families, ConstantEncryptor.encryptAll(planOf(keySet), keySet.forTrustedTier(families)));
  }

  /** {@code gone} has the ids of the key sets that were destroyed or lost. */
  public TrustedBundle forTrustedTier(List<KeySet> keySets, Set<Long> gone) {
    return new TrustedBundle(
        sealingKey,
        ingressKey,
        pseudonyms,
        keySets.stream()
            .map(keySet -> keySet.forTrustedTier(families(planOf(keySet).contracts())))
            .toList(),
        gone);
  }

  /** What opens stored readings of a contract, which may be of any generation. */
  public TrustedBundle forHistory(DeviceContract contract, KeySet keySet) {
    return new TrustedBundle(
        sealingKey,
        ingressKey,
        pseudonyms,
        List.of(keySet.forTrustedTier(contract.keyFamilies())),
        Set.of());
  }

  /** The public keys with which history adds the contract's packed columns. */
  public static PublicKeySet forStoredSums(DeviceContract contract, KeySet keySet) {
    return keySet.forCloud(
        contract.columns().stream()
            .filter(Column.Packed.class::isInstance)
            .map(Column::key)
            .collect(Collectors.toSet()),
        Map.of());
  }

  static PaillierPrivateKey fullPaillierKey(Scheme scheme, SecretBytes seed) {
    return scheme == Scheme.PAILLIER_SUBGROUP
        ? PaillierPrivateKey.deriveSubgroup(seed, scheme.paillierBits())
        : PaillierPrivateKey.derive(seed, scheme.paillierBits());
  }

  private static Set<KeyFamily> families(List<DeviceContract> contracts) {
    return contracts.stream()
        .flatMap(contract -> contract.keyFamilies().stream())
        .collect(Collectors.toSet());
  }
}
