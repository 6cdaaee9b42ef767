package io.secstream.history.internal.form;

import com.google.protobuf.ByteString;
import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.InvalidKeyMaterialException;
import io.secstream.crypto.evaluate.EcElGamalParameters;
import io.secstream.crypto.evaluate.EcElGamalPublicKey;
import io.secstream.crypto.internal.share.AfghCiphertext;
import io.secstream.crypto.internal.share.AfghPublicKey;
import io.secstream.crypto.internal.share.AfghRekeyToken;
import io.secstream.crypto.internal.share.EcElGamalRekeyToken;
import io.secstream.protocol.internal.codec.Contracts;
import io.secstream.protocol.internal.codec.PackedForms;
import io.secstream.protocol.internal.history.HistoryException;
import io.secstream.protocol.internal.history.HistoryException.Problem;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.protocol.internal.wire.Part;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/**
 * Moves columns from one part's key to another's by re-key tokens, which are checked against both.
 */
public final class TokenRekeying {
  private final Map<Integer, UnaryOperator<byte[]>> byColumn = new TreeMap<>();

  /**
   * Throws {@link HistoryException} for a token that does not lead from the one key to the other.
   */
  public TokenRekeying(Part from, Part to, Map<Integer, ByteString> tokens) {
    try {
      tokens.forEach(
          (place, token) ->
              byColumn.put(
                  place,
                  from.hasResults()
                      ? ofAfgh(from, to, place, AfghRekeyToken.parse(token.toByteArray()))
                      : onCurve(from, to, place, EcElGamalRekeyToken.parse(token.toByteArray()))));
    } catch (InvalidKeyMaterialException e) {
      throw Problem.INVALID.because(String.valueOf(e.getMessage()), e);
    }
  }

  /** The next form of an entry, with the stored one's columns wherever there is a token. */
  public EncryptedReading complete(EncryptedReading stored, EncryptedReading next) {
    EncryptedReading.Builder whole = next.toBuilder();
    try {
      byColumn.forEach(
          (place, rekey) -> {
            if (place < 0 || place >= Math.min(stored.getColumnsCount(), next.getColumnsCount())) {
              throw new InvalidCiphertextException("It lacks a column");
            }
            whole.setColumns(
                place, ByteString.copyFrom(rekey.apply(stored.getColumns(place).toByteArray())));
          });
    } catch (InvalidCiphertextException e) {
      throw Problem.INVALID.because(
          "a stored entry cannot be re-keyed in place (%s); add --compromised to encrypt all anew"
              .formatted(e.getMessage()),
          e);
    }
    return whole.build();
  }

  private static UnaryOperator<byte[]> ofAfgh(Part from, Part to, int place, AfghRekeyToken token) {
    AfghPublicKey old = PartForm.afghKeyOf(from);
    if (place == ResultColumns.SEALED || !token.leads(old, PartForm.afghKeyOf(to))) {
      throw wrong(token, from);
    }
    return bytes ->
        token.rekey(AfghCiphertext.parse(old, ResultColumns.rangeOf(place), bytes)).toBytes();
  }

  private static UnaryOperator<byte[]> onCurve(
      Part from, Part to, int place, EcElGamalRekeyToken token) {
    List<Column> columns = Contracts.fromCloudWire(from.getReadings().getContract()).columns();
    if (place >= 0
        && place < columns.size()
        && columns.get(place) instanceof Column.Packed column) {
      EcElGamalPublicKey old = PartForm.publicKeysOf(from).ecElGamalKeys().get(column.key());
      EcElGamalPublicKey next = PartForm.publicKeysOf(to).ecElGamalKeys().get(column.key());
      if (old != null && next != null && token.leads(old, next)) {
        EcElGamalParameters parameters = PackedForms.ecElGamal(column);
        return bytes -> token.rekey(parameters, bytes);
      }
    }
    throw wrong(token, from);
  }

  private static HistoryException wrong(Object token, Part part) {
    return Problem.INVALID.because(
        "the " + token + " is not for these keys of '" + part.getShelf() + "'");
  }
}
