package io.secstream.protocol.internal.keys.client;

import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import io.secstream.protocol.internal.wire.AppDefinition;
import io.secstream.protocol.internal.wire.AppReply;
import io.secstream.protocol.internal.wire.AppRequest;
import io.secstream.protocol.internal.wire.AuditReply;
import io.secstream.protocol.internal.wire.AuditRequest;
import io.secstream.protocol.internal.wire.BackupRequest;
import io.secstream.protocol.internal.wire.Blob;
import io.secstream.protocol.internal.wire.BundleReply;
import io.secstream.protocol.internal.wire.BundleRequest;
import io.secstream.protocol.internal.wire.Certificates;
import io.secstream.protocol.internal.wire.ConsoleReply;
import io.secstream.protocol.internal.wire.ConsoleRequest;
import io.secstream.protocol.internal.wire.DestroyRequest;
import io.secstream.protocol.internal.wire.EnrolRequest;
import io.secstream.protocol.internal.wire.GrantRequest;
import io.secstream.protocol.internal.wire.HistoryKeyReply;
import io.secstream.protocol.internal.wire.HistoryKeyRequest;
import io.secstream.protocol.internal.wire.HistoryReply;
import io.secstream.protocol.internal.wire.MembersRequest;
import io.secstream.protocol.internal.wire.MoveRequest;
import io.secstream.protocol.internal.wire.Nothing;
import io.secstream.protocol.internal.wire.PlayReply;
import io.secstream.protocol.internal.wire.PlayRequest;
import io.secstream.protocol.internal.wire.RenewRequest;
import io.secstream.protocol.internal.wire.ReplaceRequest;
import io.secstream.protocol.internal.wire.Report;
import io.secstream.protocol.internal.wire.RevokeRequest;
import io.secstream.protocol.internal.wire.Role;
import io.secstream.protocol.internal.wire.RotateRequest;
import io.secstream.protocol.internal.wire.StatusReply;
import io.secstream.protocol.internal.wire.StatusRequest;
import io.secstream.protocol.internal.wire.TableRequest;
import io.secstream.protocol.internal.wire.TokenReply;
import io.secstream.protocol.internal.wire.TokenRequest;
import io.secstream.protocol.internal.wire.TrustedReply;
import io.secstream.protocol.internal.wire.UnshareRequest;
import java.util.Locale;
import java.util.Set;

/**
 * One call of the key manager; see key_service.proto.
 *
 * @param roles who may make it; none if it needs no certificate
 */
public record Route<Q extends MessageLite, A extends MessageLite>(
    String name, Set<Role> roles, int maxBytes, Parser<Q> request, Parser<A> answer) {
  public static final String RENEW_HEADER = "SecStream-Renew";

  private static final int SMALL = 4 * 1024;
  private static final int LARGE = 64 * 1024 * 1024;

  public static final Route<EnrolRequest, Certificates> ENROL =
      new Route<>("enrol", Set.of(), SMALL, EnrolRequest.parser(), Certificates.parser());
  public static final Route<RenewRequest, Certificates> RENEW =
      new Route<>(
          "renew",
          Set.of(Role.DEVICE, Role.TRUSTED, Role.OPERATOR),
          SMALL,
          RenewRequest.parser(),
          Certificates.parser());
  public static final Route<BundleRequest, BundleReply> BUNDLE =
      new Route<>(
          "bundle", Set.of(Role.DEVICE), SMALL, BundleRequest.parser(), BundleReply.parser());
  public static final Route<Blob, Blob> SEALED_BUNDLE =
      new Route<>("sealed-bundle", Set.of(), SMALL, Blob.parser(), Blob.parser());
  public static final Route<AppRequest, TrustedReply> TRUSTED_KEYS =
      new Route<>(
          "trusted-keys", Set.of(Role.TRUSTED), SMALL, AppRequest.parser(), TrustedReply.parser());
  public static final Route<AppRequest, HistoryReply> HISTORY =
      new Route<>(
          "history",
          Set.of(Role.TRUSTED, Role.OPERATOR),
          SMALL,
          AppRequest.parser(),
          HistoryReply.parser());
  public static final Route<HistoryKeyRequest, HistoryKeyReply> HISTORY_KEY =
      new Route<>(
          "history-key",
          Set.of(Role.TRUSTED),
          SMALL,
          HistoryKeyRequest.parser(),
          HistoryKeyReply.parser());
  public static final Route<AppDefinition, Nothing> REGISTER =
      operators("register", AppDefinition.parser(), Nothing.parser());
  public static final Route<AppDefinition, Nothing> UPGRADE =
      operators("upgrade", AppDefinition.parser(), Nothing.parser());
  public static final Route<AppRequest, AppReply> APP =
      operators("app", AppRequest.parser(), AppReply.parser());
  public static final Route<TokenRequest, TokenReply> TOKENS =
      operators("tokens", TokenRequest.parser(), TokenReply.parser());
  public static final Route<PlayRequest, PlayReply> PLAY =
      operators("play", PlayRequest.parser(), PlayReply.parser());
  public static final Route<TableRequest, Nothing> TABLE =
      operators("table", TableRequest.parser(), Nothing.parser());
  public static final Route<RotateRequest, Report> ROTATE =
      operators("rotate", RotateRequest.parser(), Report.parser());
  public static final Route<MoveRequest, Report> MOVE =
      operators("move", MoveRequest.parser(), Report.parser());
  public static final Route<RevokeRequest, Report> REVOKE =
      operators("revoke", RevokeRequest.parser(), Report.parser());
  public static final Route<DestroyRequest, Report> DESTROY =
      operators("destroy", DestroyRequest.parser(), Report.parser());
  public static final Route<GrantRequest, Report> GRANT =
      operators("grant", GrantRequest.parser(), Report.parser());
  public static final Route<UnshareRequest, Report> UNSHARE =
      operators("unshare", UnshareRequest.parser(), Report.parser());
  public static final Route<MembersRequest, Report> MEMBERS =
      operators("members", MembersRequest.parser(), Report.parser());
  public static final Route<ReplaceRequest, Report> REPLACE =
      operators("replace", ReplaceRequest.parser(), Report.parser());
  public static final Route<StatusRequest, StatusReply> STATUS =
      operators("status", StatusRequest.parser(), StatusReply.parser());
  public static final Route<ConsoleRequest, ConsoleReply> CONSOLE =
      operators("console", ConsoleRequest.parser(), ConsoleReply.parser());
  public static final Route<AuditRequest, AuditReply> AUDIT =
      operators("audit", AuditRequest.parser(), AuditReply.parser());
  public static final Route<BackupRequest, Blob> BACKUP =
      operators("backup", BackupRequest.parser(), Blob.parser());
  public static final Route<Blob, Blob> SIGN = operators("sign", Blob.parser(), Blob.parser());

  public String path() {
    return "/v1/" + name;
  }

  public KeyServiceException tooLarge() {
    return KeyServiceException.Reason.TOO_LARGE.because(
        String.format(
            Locale.ROOT,
            "the key manager takes at most %,d bytes for '%s'; send less at a time",
            maxBytes,
            name));
  }

  private static <Q extends MessageLite, A extends MessageLite> Route<Q, A> operators(
      String name, Parser<Q> request, Parser<A> answer) {
    return new Route<>(name, Set.of(Role.OPERATOR), LARGE, request, answer);
  }
}
