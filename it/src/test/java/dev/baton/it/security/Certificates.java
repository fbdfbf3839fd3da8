package dev.baton.it.security;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** Certificates and keys as users make them, with the openssl program. */
record Certificates(Path folder) {
    private static final String SCRIPT = """
            set -e
            ec() { openssl ecparam -name prime256v1 -genkey -out $1-key.pem; }
            sign() { # name, common name, CA, days, extension
              openssl req -new -key $1-key.pem -subj "/CN=$2" -out $1.csr
              echo "$5" > $1.ext
              openssl x509 -req -in $1.csr -CA $3.pem -CAkey $3-key.pem -CAcreateserial -days $4 -extfile $1.ext -out $1.pem
            }
            for name in ca other-ca middle server nameless expired revoked ec-client stranger; do ec $name; done
            for ca in ca other-ca; do openssl req -new -x509 -key $ca-key.pem -subj /CN=$ca -days 2 -out $ca.pem; done
            leaf=basicConstraints=CA:FALSE
            sign middle middle ca 2 basicConstraints=CA:TRUE
            sign server db middle 2 subjectAltName=IP:127.0.0.1
            cat middle.pem >> server.pem
            cat ca.pem middle.pem > chain.pem
            sign nameless db ca 2 $leaf
            sign expired db ca 0 $leaf
            sign revoked db ca 2 $leaf
            sign ec-client baton ca 2 $leaf
            sign stranger baton other-ca 2 $leaf
            openssl genpkey -algorithm RSA -pkeyopt rsa_keygen_bits:2048 -out client-key.pem
            sign client baton ca 2 $leaf
            openssl rsa -in client-key.pem -traditional -out pkcs1-key.pem || openssl rsa -in client-key.pem -out pkcs1-key.pem
            openssl pkey -in client-key.pem -aes128 -passout pass:word -out locked-key.pem
            openssl pkey -in client-key.pem -pubout -out other-public.pem
            cat client-key.pem client.pem > both.pem
            (openssl x509 -in other-ca.pem -text; cat ca.pem) > bundle.pem
            printf '[ca]\\ndefault_ca=own\\n[own]\\ndatabase=index\\ndefault_md=sha256\\n' > ca.cnf
            : > index
            openssl ca -config ca.cnf -cert ca.pem -keyfile ca-key.pem -revoke revoked.pem
            openssl ca -config ca.cnf -cert ca.pem -keyfile ca-key.pem -gencrl -crldays 2 -out crl.pem
            """;

    static Certificates makeIn(Path folder) throws IOException, InterruptedException {
        Path log = folder.resolve("openssl.log");
        Process process = new ProcessBuilder("sh", "-c", SCRIPT)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        if (!process.waitFor(2, TimeUnit.MINUTES) || process.exitValue() != 0) {
            process.destroyForcibly();
            throw new AssertionError("These tests need the openssl program:\n" + Files.readString(log));
        }
        Files.writeString(
                folder.resolve("notepad.pem"),
                "\uFEFF" + Files.readString(folder.resolve("ca.pem")).replace("\n", "\r\n"));
        return new Certificates(folder);
    }

    Path pem(String name) {
        return folder.resolve(name + ".pem");
    }
}
