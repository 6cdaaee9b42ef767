package io.secstream.cli.internal.access;

import static java.util.stream.Collectors.joining;

import io.secstream.cli.internal.embedded.EmbeddedKafka;
import io.secstream.protocol.internal.tls.Tls;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Collection;
import java.util.Date;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.metadata.authorizer.StandardAuthorizer;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A broker on loopback that speaks only SASL_SSL, and denies whatever no ACL allows. */
final class SecuredKafka implements AutoCloseable {
  static final String ADMIN = "admin";

  private static final String PLAIN =
      "org.apache.kafka.common.security.plain.PlainLoginModule required ";

  private final Path truststore;
  private final EmbeddedKafka kafka;

  SecuredKafka(Path directory, Collection<String> users)
      throws IOException, GeneralSecurityException, OperatorCreationException {
    KeyPair keys = Tls.newKeyPair();
    String certificate = pem("CERTIFICATE", selfSigned(keys));
    truststore =
        Files.writeString(Files.createDirectories(directory).resolve("broker.pem"), certificate);
    String accounts =
        Stream.concat(Stream.of(ADMIN), users.stream())
            .map(user -> " user_%s=\"%s\"".formatted(user, passwordOf(user)))
            .collect(joining());
    Map<String, String> broker = new HashMap<>();
    broker.put("listener.security.protocol.map", "PLAINTEXT:SASL_SSL,CONTROLLER:PLAINTEXT");
    broker.put("inter.broker.listener.name", "PLAINTEXT");
    broker.put("sasl.enabled.mechanisms", "PLAIN");
    broker.put("sasl.mechanism.inter.broker.protocol", "PLAIN");
    broker.put(
        "listener.name.plaintext.plain.sasl.jaas.config",
        PLAIN + credentials(ADMIN, passwordOf(ADMIN)) + accounts + ";");
    broker.put("ssl.keystore.type", "PEM");
    broker.put("ssl.keystore.key", pem("PRIVATE KEY", keys.getPrivate().getEncoded()));
    broker.put("ssl.keystore.certificate.chain", certificate);
    broker.put("ssl.truststore.type", "PEM");
    broker.put("ssl.truststore.certificates", certificate);
    broker.put("authorizer.class.name", StandardAuthorizer.class.getName());
    // Only the broker is anonymous, on the controller's listener.
    broker.put("super.users", "User:ANONYMOUS;User:" + ADMIN);
    kafka = EmbeddedKafka.start(directory.resolve("log"), broker, login(ADMIN, passwordOf(ADMIN)));
  }

  KafkaAccess as(String user) {
    return as(user, passwordOf(user));
  }

  KafkaAccess as(String user, String password) {
    Map<String, String> settings = new HashMap<>(login(user, password));
    settings.put("bootstrap.servers", kafka.bootstrapServers());
    return new KafkaAccess(settings);
  }

  /** Returns once the broker enforces them. */
  void grant(Set<AclBinding> acls) throws ExecutionException, InterruptedException {
    try (Admin admin = as(ADMIN).newAdmin()) {
      admin.createAcls(acls).all().get();
      while (!admin.describeAcls(AclBindingFilter.ANY).values().get().containsAll(acls)) {
        Thread.sleep(10);
      }
    }
  }

  @Override
  public void close() {
    kafka.close();
  }

  private Map<String, String> login(String user, String password) {
    return Map.of(
        "security.protocol",
        "SASL_SSL",
        "ssl.truststore.type",
        "PEM",
        "ssl.truststore.location",
        truststore.toString(),
        "sasl.mechanism",
        "PLAIN",
        "sasl.jaas.config",
        PLAIN + credentials(user, password) + ";");
  }

  private static String credentials(String user, String password) {
    return "username=\"%s\" password=\"%s\"".formatted(user, password);
  }

  private static String passwordOf(String user) {
    return "secret-of-" + user;
  }

  private static byte[] selfSigned(KeyPair keys) throws IOException, OperatorCreationException {
    X500Name name = new X500Name("CN=broker");
    Instant now = Instant.now();
    return new JcaX509v3CertificateBuilder(
            name,
            BigInteger.ONE,
            Date.from(now.minusSeconds(60)),
            Date.from(now.plus(Duration.ofHours(1))),
            name,
            keys.getPublic())
        .addExtension(
            Extension.subjectAlternativeName,
            false,
            new GeneralNames(new GeneralName(GeneralName.iPAddress, "127.0.0.1")))
        .build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate()))
        .getEncoded();
  }

  private static String pem(String label, byte[] der) {
    return "-----BEGIN %s-----\n%s\n-----END %s-----\n"
        .formatted(label, Base64.getMimeEncoder().encodeToString(der), label);
  }
}
