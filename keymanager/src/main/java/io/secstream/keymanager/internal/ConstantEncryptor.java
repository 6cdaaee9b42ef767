package io.secstream.keymanager.internal;

import com.google.protobuf.ByteString;
import io.secstream.crypto.Backend;
import io.secstream.crypto.key.AesSiv;
import io.secstream.crypto.key.EcElGamalEncryptor;
import io.secstream.crypto.key.EcElGamalPrivateKey;
import io.secstream.crypto.key.ElGamalEncryptor;
import io.secstream.crypto.key.ElGamalPrivateKey;
import io.secstream.crypto.key.MaskKey;
import io.secstream.crypto.key.PaillierEncryptor;
import io.secstream.crypto.key.PaillierPrivateKey;
import io.secstream.crypto.key.SaheEncryptor;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.crypto.key.SenderKey;
import io.secstream.crypto.key.SmheEncryptor;
import io.secstream.protocol.internal.codec.Contracts;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.codec.PackedForms;
import io.secstream.protocol.internal.codec.PlainConstants;
import io.secstream.protocol.internal.codec.ProductForms;
import io.secstream.protocol.internal.codec.SingleForms;
import io.secstream.protocol.internal.keys.secret.HeldKeys;
import io.secstream.protocol.internal.keys.secret.OrderCipher;
import io.secstream.protocol.internal.keys.secret.SearchCipher;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.Constant;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.value.Value;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.Map;

/** Puts a plan's constants into the forms of their columns, under one key set. */
final class ConstantEncryptor {
  private static final byte[] NO_ASSOCIATED_DATA = {};

  /** No device has this pseudonym, which is too short. */
  private static final byte[] SENDER = {0};

  private ConstantEncryptor() {}

  static Map<String, ByteString> encryptAll(Plan plan, HeldKeys keys) {
    Map<String, ByteString> encrypted = new HashMap<>();
    for (Constant constant : plan.constants()) {
      DeviceContract contract = plan.contract(constant.stream());
      Column column = contract.columns().get(constant.column());
      encrypted.put(
          constant.id(),
          contract.schemeInForce(column) == Scheme.PLAIN
              ? PlainConstants.encode(column, constant.value())
              : ByteString.copyFrom(
                  column instanceof Column.Packed packed
                      ? encrypt(packed, constant.value(), keys, contract)
                      : encrypt((Column.Single) column, constant.value(), keys, contract)));
    }
    plan.contracts().forEach(contract -> addKeyMarks(contract, keys, encrypted));
    return encrypted;
  }

  /** With these the cloud sets aside a value under another key, which no comparison would take. */
  private static void addKeyMarks(
      DeviceContract contract, HeldKeys keys, Map<String, ByteString> encrypted) {
    for (int place = 0; place < contract.columns().size(); place++) {
      if (contract.columns().get(place) instanceof Column.Single column) {
        int markBytes = SingleForms.keyMarkBytes(contract.schemeInForce(column));
        if (markBytes > 0) {
          SecretBytes key = keys.get(column.key());
          byte[] sample =
              column.key().scheme() == Scheme.ORE
                  ? new OrderCipher(key, column).encrypt(Value.ofNull())
                  : new SearchCipher(key, column).encrypt(Value.ofNull());
          encrypted.put(
              SingleForms.keyMarkId(contract, place), ByteString.copyFrom(sample, 0, markBytes));
        }
      }
    }
  }

  private static byte[] encrypt(
      Column.Packed column, Value value, HeldKeys keys, DeviceContract contract) {
    SecretBytes key = keys.get(column.key());
    BigInteger packed = PackedForms.pack(column, value);
    return switch (column.key().scheme()) {
      case SAHE ->
          new SaheEncryptor(
                  senderKey(keys, key),
                  PackedForms.sahe(column, keys.id()),
                  newSession(),
                  contextOf(contract))
              .encrypt(packed);
      case EC_ELGAMAL ->
          new EcElGamalEncryptor(
                  EcElGamalPrivateKey.parse(key).publicKey(), PackedForms.ecElGamal(column))
              .encrypt(packed);
      default -> new PaillierEncryptor(PaillierPrivateKey.parse(key).publicKey()).encrypt(packed);
    };
  }

  private static byte[] encrypt(
      Column.Single column, Value value, HeldKeys keys, DeviceContract contract) {
    SecretBytes key = keys.get(column.key());
    return switch (column.key().scheme()) {
      case DET -> new AesSiv(key).encrypt(column.codec().encode(value), NO_ASSOCIATED_DATA);
      case ORE -> new OrderCipher(key, column).encrypt(value);
      case SEARCH -> new SearchCipher(key, column).searchToken(value);
      case ELGAMAL ->
          ProductForms.join(
              new ElGamalEncryptor(ElGamalPrivateKey.parse(key).publicKey())
                  .encrypt(ProductForms.plaintexts(value)));
      case SMHE ->
          ProductForms.join(
              new SmheEncryptor(
                      senderKey(keys, key),
                      ProductForms.smhe(keys.id()),
                      newSession(),
                      contextOf(contract),
                      Backend.active())
                  .encrypt(ProductForms.plaintexts(value)));
      default -> throw new IllegalArgumentException("no constant goes under the " + column.key());
    };
  }

  private static SenderKey senderKey(HeldKeys keys, SecretBytes root) {
    return new MaskKey(keys.id(), root).forSender(SENDER);
  }

  private static byte[] newSession() {
    return SecretBytes.random(Envelopes.BOOT_BYTES).reveal();
  }

  private static byte[] contextOf(DeviceContract contract) {
    return PackedForms.saheContext(Contracts.id(contract));
  }
}
