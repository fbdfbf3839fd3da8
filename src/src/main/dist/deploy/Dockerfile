# In the unpacked archive: docker build -f deploy/Dockerfile -t baton .
FROM eclipse-temurin:17-jre

COPY baton.jar /opt/baton/
COPY bin /opt/baton/bin
COPY lib /opt/baton/lib
COPY licenses /opt/baton/licenses
# The first start archives the classes, which spares every container that.
RUN useradd --uid 10001 --user-group --create-home --home-dir /var/lib/baton baton \
    && ln -s /opt/baton/bin/baton /usr/local/bin/baton \
    && baton --version

USER 10001:10001
WORKDIR /var/lib/baton
VOLUME /var/lib/baton
ENV BATON_JAVA_OPTS=-XX:MaxRAMPercentage=50
ENTRYPOINT ["baton"]
CMD ["--help"]
