//! Refusals as `application/problem+json`.

use axum::Json;
use axum::http::{Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa::openapi::{Content, OpenApi, Ref, ResponseBuilder};

use crate::refusal::{Code, Refusal, quoted};

const MEDIA_TYPE: &str = "application/problem+json";

#[derive(Serialize, ToSchema)]
pub struct Problem {
    status: u16,
    title: &'static str,
    /// The kind of problem. These names never change.
    #[schema(value_type = String, example = "bad_file")]
    code: Code,
    /// What to change.
    detail: String,
    /// The line at fault, if a file is.
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u64>,
}

fn status_of(code: Code) -> StatusCode {
    match code {
        Code::BadRequest => StatusCode::BAD_REQUEST,
        Code::BadParameter
        | Code::BadCondition
        | Code::BadRule
        | Code::BadFile
        | Code::BadSnapshot
        | Code::UnknownName
        | Code::OutsideGrid
        | Code::OutsideHistory
        | Code::DoesNotFit => StatusCode::UNPROCESSABLE_ENTITY,
        Code::Forbidden => StatusCode::FORBIDDEN,
        Code::NotFound => StatusCode::NOT_FOUND,
        Code::MethodNotAllowed => StatusCode::METHOD_NOT_ALLOWED,
        Code::NameTaken | Code::NotInModel => StatusCode::CONFLICT,
        Code::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
        Code::Unavailable | Code::StorageFailed => StatusCode::SERVICE_UNAVAILABLE,
        Code::Internal => StatusCode::INTERNAL_SERVER_ERROR,
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let Self { code, detail, line, .. } = self;
        let status = status_of(code);
        let title = status.canonical_reason().unwrap_or_default();
        let problem = Problem { status: status.as_u16(), title, code, detail, line };
        (status, [(header::CONTENT_TYPE, MEDIA_TYPE)], Json(problem)).into_response()
    }
}

pub async fn no_route(uri: Uri) -> Refusal {
    Code::NotFound.because(format!("There is nothing at {}. /api/docs lists the routes.", quoted(uri.path())))
}

pub async fn wrong_method(method: Method) -> Refusal {
    Code::MethodNotAllowed.because(format!("This route does not take {method}. The Allow header says what it takes."))
}

pub fn panicked() -> Refusal {
    Code::Internal.because("The server failed. Its log says why.")
}

/// Any operation may be refused, so this is said once here, not at each route.
pub fn describe_everywhere(openapi: &mut OpenApi) {
    let refused = ResponseBuilder::new()
        .description("Refused. Nothing was changed.")
        .content(MEDIA_TYPE, Content::new(Some(Ref::from_schema_name("Problem"))))
        .build();
    for path in openapi.paths.paths.values_mut() {
        for operation in
            [&mut path.get, &mut path.put, &mut path.post, &mut path.patch, &mut path.delete].into_iter().flatten()
        {
            operation.responses.responses.insert("default".to_owned(), refused.clone().into());
        }
    }
}
