package io.secstream.keymanager.internal;

import com.google.protobuf.ByteString;
import io.secstream.crypto.key.AesSiv;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.protocol.internal.codec.PlainConstants;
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
import java.util.HashMap;
import java.util.Map;

/** Puts a plan's constants into the forms of their columns, under one key set. */
final class ConstantEncryptor {
  private static final byte[] NO_ASSOCIATED_DATA = {};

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
              : ByteString.copyFrom(encrypt((Column.Single) column, constant.value(), keys)));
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

  private static byte[] encrypt(Column.Single column, Value value, HeldKeys keys) {
    SecretBytes key = keys.get(column.key());
    return switch (column.key().scheme()) {
      case DET -> new AesSiv(key).encrypt(column.codec().encode(value), NO_ASSOCIATED_DATA);
      case ORE -> new OrderCipher(key, column).encrypt(value);
      case SEARCH -> new SearchCipher(key, column).searchToken(value);
      default -> throw new IllegalArgumentException("no constant goes under the " + column.key());
    };
  }
}
