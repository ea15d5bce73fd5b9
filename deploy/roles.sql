-- A role and a schema for each service. No role can read another's schema, or make anything outside its own.
-- For psql 15 or later, connected to Rankfold's database as a superuser. Passwords come from the environment.

\set ON_ERROR_STOP on
REVOKE ALL ON DATABASE :"DBNAME" FROM PUBLIC;
REVOKE ALL ON SCHEMA public FROM PUBLIC;

\getenv password POSTGRES_INGEST_PASSWORD
CREATE ROLE ingest LOGIN PASSWORD :'password';
CREATE SCHEMA AUTHORIZATION ingest;

\getenv password POSTGRES_IDENTITY_PASSWORD
CREATE ROLE identity LOGIN PASSWORD :'password';
CREATE SCHEMA AUTHORIZATION identity;

\getenv password POSTGRES_RATING_PASSWORD
CREATE ROLE rating LOGIN PASSWORD :'password';
CREATE SCHEMA AUTHORIZATION rating;

\getenv password POSTGRES_RANKING_PASSWORD
CREATE ROLE ranking LOGIN PASSWORD :'password';
CREATE SCHEMA AUTHORIZATION ranking;

\getenv password POSTGRES_PUBLISHER_PASSWORD
CREATE ROLE publisher LOGIN PASSWORD :'password';
CREATE SCHEMA AUTHORIZATION publisher;

GRANT CONNECT, TEMPORARY ON DATABASE :"DBNAME" TO ingest, identity, rating, ranking, publisher;
